#include "formats/mesh/gltf/gltf_data.hpp"
#include <limits>
#include "base/binary.hpp"
#include "base/limits.hpp"
#include "formats/mesh/gltf/gltf_compression.hpp"
#include "formats/mesh/gltf/gltf_loader.hpp"

namespace muslin {
namespace {

double component_at(std::string_view bytes, int type, bool normalised) {
  const auto scaled = [&]<typename Integer>(Integer value) {
    return normalised ? std::max(1.0 * value / std::numeric_limits<Integer>::max(), -1.0) : value;
  };
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return take<float>(bytes);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return take<std::uint32_t>(bytes);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return scaled(take<std::uint16_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return scaled(take<std::int16_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return scaled(take<std::uint8_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return scaled(take<std::int8_t>(bytes));
    default:
      throw Error(fmt::format("unknown component type {}", type));
  }
}

}  // namespace

const tinygltf::Value* extension_in(const tinygltf::ExtensionMap& extensions,
                                    const std::string& name) {
  const auto found = extensions.find(name);
  return found != extensions.end() && found->second.IsObject() ? &found->second : nullptr;
}

int whole_number_in(const tinygltf::Value& table, const std::string& key) {
  if (!table.Has(key)) return 0;
  const tinygltf::Value& value = table.Get(key);
  if (!value.IsInt() || value.GetNumberAsInt() < 0) {
    throw Error(fmt::format("an extension's '{}' is no whole number", key));
  }
  return value.GetNumberAsInt();
}

std::string text_in(const tinygltf::Value& table, const std::string& key) {
  return table.Has(key) && table.Get(key).IsString() ? table.Get(key).Get<std::string>() : "";
}

std::string_view bytes_of(const tinygltf::Model& model, int buffer, std::size_t offset,
                          std::size_t size) {
  const auto& data = item(model.buffers, buffer, "buffer").data;
  const std::string_view bytes(reinterpret_cast<const char*>(data.data()), data.size());
  return bytes.substr(std::min(offset, bytes.size()), size);
}

GltfData::GltfData(std::string bytes, const std::filesystem::path& folder)
    : model_(load_gltf(std::move(bytes), folder)) {
  decompress(model_);
}

void GltfData::spend(double amount) { check_limit(spent_ += amount, limits::gltf_numbers); }

std::vector<double> GltfData::viewed(const Layout& layout) const {
  const auto& view = item(model_.bufferViews, layout.view, "buffer view");
  std::string_view bytes = bytes_of(model_, view.buffer, view.byteOffset, view.byteLength);
  bytes.remove_prefix(std::min(layout.offset, bytes.size()));
  const std::size_t size = tinygltf::GetComponentSizeInBytes(layout.type);
  const std::size_t stride = view.byteStride > 0 ? view.byteStride : size * layout.columns;
  std::vector<double> values;
  for (std::size_t i = 0; i < layout.rows * layout.columns; ++i) {
    const std::size_t start = i / layout.columns * stride + i % layout.columns * size;
    values.push_back(
        component_at(bytes.substr(std::min(start, bytes.size())), layout.type, layout.normalised));
    if (!std::isfinite(values.back())) {
      throw Error(fmt::format("buffer view {} holds something that is not a number", layout.view));
    }
  }
  return values;
}

std::vector<double> GltfData::numbers(int accessor, std::size_t size) {
  const auto& own = item(model_.accessors, accessor, "accessor");
  const int columns = tinygltf::GetNumComponentsInType(own.type);
  spend(static_cast<double>(own.count) * columns);
  if (own.bufferView < 0) check_limit(static_cast<double>(own.count) * columns, limits::gltf_zeros);
  const auto& sparse = own.sparse;
  if ((size > 0 && own.count * columns != size) ||
      (sparse.isSparse && static_cast<std::size_t>(sparse.count) > own.count)) {
    throw Error(fmt::format("accessor {} has the wrong size", accessor));
  }
  std::vector<double> values = own.bufferView < 0
                                   ? std::vector<double>(own.count * columns)
                                   : viewed({own.bufferView, own.byteOffset, own.count, columns,
                                             own.componentType, own.normalized});
  if (!sparse.isSparse) return values;
  const auto part = [&](const auto& source, int width, int type, bool normalised) {
    return viewed({source.bufferView, static_cast<std::size_t>(source.byteOffset),
                   static_cast<std::size_t>(sparse.count), width, type, normalised});
  };
  const std::vector<double> rows = part(sparse.indices, 1, sparse.indices.componentType, false);
  const std::vector<double> changes =
      part(sparse.values, columns, own.componentType, own.normalized);
  for (int i = 0; i < count(changes); ++i) {
    const double place = rows[i / columns] * columns + i % columns;
    item(values, place, "entry");
    values[static_cast<std::size_t>(place)] = changes[i];
  }
  return values;
}

std::vector<Vec3> GltfData::vectors(int accessor, std::size_t size) {
  const std::vector<double> values = numbers(accessor, 3 * size);
  std::vector<Vec3> result;
  for (std::size_t i = 0; i + 2 < values.size(); i += 3) {
    result.push_back({values[i], values[i + 1], values[i + 2]});
  }
  return result;
}

}  // namespace muslin
