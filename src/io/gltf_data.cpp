#include "io/gltf_data.hpp"
#include <limits>
#include "core/encoding.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "io/binary.hpp"
#include "io/file.hpp"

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

/// So that buffers in other files meet the same limits as any input.
bool read_neighbour(std::vector<unsigned char>* out, std::string* /*error*/,
                    const std::string& path, void* /*user*/) {
  const std::string bytes = read_bytes(path);
  out->assign(bytes.begin(), bytes.end());
  return true;
}

bool load_model(std::string bytes, const std::string& folder, tinygltf::Model& model,
                std::string& error) {
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto... /*unused*/) { return true; }, nullptr);
  const auto exists = [](const std::string& path, void* /*user*/) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
  };
  const auto as_it_is = [](const std::string& path, void* /*user*/) { return path; };
  loader.SetFsCallbacks(
      {.FileExists = exists, .ExpandFilePath = as_it_is, .ReadWholeFile = read_neighbour});
  std::string warning;
  if (!bytes.starts_with("glTF")) {
    const std::string text = as_text(std::move(bytes));
    check_nesting(text);
    return loader.LoadASCIIFromString(&model, &error, &warning, text.data(), text.size(), folder);
  }
  // After 12 bytes come chunks: each has a length, a type and its content (glTF 2.0, 4.4.3).
  std::string_view left = std::string_view(bytes).substr(std::min<std::size_t>(12, bytes.size()));
  for (int chunk = 0; chunk == 0 || (chunk == 1 && !left.empty()); ++chunk) {
    const std::size_t size = take<std::uint32_t>(left);
    take<std::uint32_t>(left);
    if (size > left.size()) throw Error("the file ends early");
    if (chunk == 0) check_nesting(left.substr(0, size));
    left.remove_prefix(size);
  }
  return loader.LoadBinaryFromMemory(&model, &error, &warning,
                                     reinterpret_cast<const unsigned char*>(bytes.data()),
                                     bytes.size(), folder);
}

}  // namespace

GltfData::GltfData(std::string bytes, const std::filesystem::path& folder) {
  std::string error;
  bool loaded = false;
  try {
    loaded = load_model(std::move(bytes), folder, model_, error);
  } catch (const std::logic_error& failure) {
    error = failure.what();
  }
  if (!loaded) {
    throw Error(fmt::format("unreadable glTF: {}", trim(error.substr(0, error.find('\n')))));
  }
  for (const std::string& extension : model_.extensionsRequired) {
    if (extension.find("compression") != std::string::npos) {
      throw Error(fmt::format("it needs {}; export it uncompressed", extension));
    }
  }
}

void GltfData::spend(double amount) { check_limit(spent_ += amount, limits::gltf_numbers); }

std::vector<double> GltfData::viewed(const Layout& layout) const {
  const auto& view = item(model_.bufferViews, layout.view, "buffer view");
  const auto& data = item(model_.buffers, view.buffer, "buffer").data;
  std::string_view bytes(reinterpret_cast<const char*>(data.data()), data.size());
  bytes = bytes.substr(std::min(view.byteOffset, bytes.size()), view.byteLength);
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
