#include "formats/mesh/gltf/gltf_compression.hpp"
#include <draco/compression/decode.h>
#include <meshoptimizer.h>
#include <cstring>
#include "base/limits.hpp"
#include "base/place.hpp"
#include "formats/mesh/gltf/gltf_data.hpp"

namespace muslin {
namespace {

using Bytes = std::vector<unsigned char>;

class Unpacker {
 public:
  explicit Unpacker(tinygltf::Model& model) : model_(model) {}

  /// As in the specification of EXT_meshopt_compression.
  void decode_view(int index, const tinygltf::Value& stated) {
    const std::size_t rows = whole_number_in(stated, "count");
    const std::size_t stride = whole_number_in(stated, "byteStride");
    const std::string mode = text_in(stated, "mode");
    const std::string_view source =
        bytes_of(model_, whole_number_in(stated, "buffer"), whole_number_in(stated, "byteOffset"),
                 whole_number_in(stated, "byteLength"));
    // The library only asserts these.
    const bool is_sound = mode == "ATTRIBUTES"
                              ? stride % 4 == 0 && stride > 0 && stride <= 256
                              : (stride == 2 || stride == 4) &&
                                    (mode == "INDICES" || (mode == "TRIANGLES" && rows % 3 == 0));
    // No codec packs more than 64 bytes into one.
    if (!is_sound || rows == 0 || rows * stride > 64 * source.size()) fail("meshopt");
    Bytes plain = room_for(rows * stride);
    const auto* packed = reinterpret_cast<const unsigned char*>(source.data());
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
        meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(plain.data(), rows, stride, packed, source.size()) != 0) fail("meshopt");
    undo_filter(text_in(stated, "filter"), stride, plain);
    tinygltf::BufferView view = view_of(std::move(plain));
    view.byteStride = model_.bufferViews[index].byteStride;
    model_.bufferViews[index] = view;
  }

  /// As in the specification of KHR_draco_mesh_compression.
  void decode_primitive(tinygltf::Primitive& primitive, const tinygltf::Value& stated) {
    const auto& view =
        item(model_.bufferViews, whole_number_in(stated, "bufferView"), "buffer view");
    const std::string_view source = bytes_of(model_, view.buffer, view.byteOffset, view.byteLength);
    draco::DecoderBuffer buffer;
    buffer.Init(source.data(), source.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok() || !stated.Has("attributes")) fail("Draco");
    const draco::Mesh& mesh = *decoded.value();
    const tinygltf::Value& numbers = stated.Get("attributes");
    for (auto& [name, accessor] : primitive.attributes) {
      if (!numbers.Has(name)) continue;
      const draco::PointAttribute* attribute =
          mesh.GetAttributeByUniqueId(whole_number_in(numbers, name));
      if (attribute == nullptr) fail("Draco");
      accessor = add_attribute(*attribute, mesh.num_points(),
                               item(model_.accessors, accessor, "accessor"));
    }
    Bytes indices = room_for(3 * sizeof(std::uint32_t) * mesh.num_faces());
    for (std::size_t i = 0; i < 3UL * mesh.num_faces(); ++i) {
      const std::uint32_t point = mesh.face(draco::FaceIndex(i / 3))[i % 3].value();
      std::memcpy(&indices[sizeof point * i], &point, sizeof point);
    }
    tinygltf::Accessor accessor;
    accessor.type = TINYGLTF_TYPE_SCALAR;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    accessor.count = 3UL * mesh.num_faces();
    primitive.indices = add_accessor(accessor, std::move(indices));
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
  }

 private:
  [[noreturn]] static void fail(std::string_view codec) {
    throw Error(fmt::format("its {} data are damaged", codec));
  }

  static void undo_filter(const std::string& filter, std::size_t stride, Bytes& plain) {
    const std::size_t rows = plain.size() / stride;
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
      meshopt_decodeFilterOct(plain.data(), rows, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
      meshopt_decodeFilterQuat(plain.data(), rows, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
      meshopt_decodeFilterExp(plain.data(), rows, stride);
    } else if (!filter.empty() && filter != "NONE") {
      fail("meshopt");
    }
  }

  Bytes room_for(std::size_t size) {
    check_limit(unpacked_ += static_cast<double>(size), limits::file_bytes);
    return Bytes(size);
  }

  tinygltf::BufferView view_of(Bytes bytes) {
    tinygltf::BufferView view;
    view.buffer = count(model_.buffers);
    view.byteLength = bytes.size();
    model_.buffers.emplace_back().data = std::move(bytes);
    return view;
  }

  int add_accessor(tinygltf::Accessor accessor, Bytes bytes) {
    accessor.bufferView = count(model_.bufferViews);
    accessor.byteOffset = 0;
    model_.bufferViews.push_back(view_of(std::move(bytes)));
    model_.accessors.push_back(std::move(accessor));
    return count(model_.accessors) - 1;
  }

  int add_attribute(const draco::PointAttribute& attribute, std::uint32_t points,
                    tinygltf::Accessor accessor) {
    const std::map<draco::DataType, int> types{
        {draco::DT_INT8, TINYGLTF_COMPONENT_TYPE_BYTE},
        {draco::DT_UINT8, TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE},
        {draco::DT_INT16, TINYGLTF_COMPONENT_TYPE_SHORT},
        {draco::DT_UINT16, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT},
        {draco::DT_UINT32, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
        {draco::DT_FLOAT32, TINYGLTF_COMPONENT_TYPE_FLOAT}};
    if (!types.contains(attribute.data_type()) ||
        attribute.num_components() != tinygltf::GetNumComponentsInType(accessor.type)) {
      fail("Draco");
    }
    const std::size_t stride = attribute.byte_stride();
    Bytes values = room_for(stride * points);
    for (std::uint32_t point = 0; point < points; ++point) {
      const draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex(point));
      if (index.value() >= attribute.size()) fail("Draco");
      attribute.GetValue(index, &values[stride * point]);
    }
    accessor.componentType = types.at(attribute.data_type());
    accessor.count = points;
    return add_accessor(std::move(accessor), std::move(values));
  }

  tinygltf::Model& model_;
  double unpacked_ = 0;  // Bytes
};

}  // namespace

void decompress(tinygltf::Model& model) {
  Unpacker unpacker(model);
  for (int view = 0; view < count(model.bufferViews); ++view) {
    if (const tinygltf::Value* stated =
            extension_in(model.bufferViews[view].extensions, meshopt_extension)) {
      with_place(fmt::format("buffer view {}", view), [&] { unpacker.decode_view(view, *stated); });
    }
  }
  for (int mesh = 0; mesh < count(model.meshes); ++mesh) {
    for (tinygltf::Primitive& primitive : model.meshes[mesh].primitives) {
      if (const tinygltf::Value* stated = extension_in(primitive.extensions, draco_extension)) {
        with_place(fmt::format("mesh {}", mesh),
                   [&] { unpacker.decode_primitive(primitive, *stated); });
      }
    }
  }
}

}  // namespace muslin
