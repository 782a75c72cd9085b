#include "io/gltf_file.hpp"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <numeric>

#include "core/text.hpp"
#include "io/binary.hpp"
#include "io/file.hpp"

namespace muslin {
namespace {

using Values = std::vector<double>;

template <typename Item>
const Item& item(const std::vector<Item>& items, double index, std::string_view kind) {
  if (!(index >= 0 && index < count(items))) {
    throw Error(fmt::format("there is no {} {}", kind, index));
  }
  return items[static_cast<std::size_t>(index)];
}

/// Column after column.
Affine affine(std::span<const double> m) {
  return {{{{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}}}, {m[12], m[13], m[14]}};
}

tinygltf::Model load(const std::string& bytes, const std::string& folder) {
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](auto... /*unused*/) { return true; }, nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const bool loaded =
      bytes.starts_with("glTF")
          ? loader.LoadBinaryFromMemory(&model, &error, &warning,
                                        reinterpret_cast<const unsigned char*>(bytes.data()),
                                        bytes.size(), folder)
          : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), bytes.size(),
                                       folder);
  if (!loaded) {
    throw Error(fmt::format("unreadable glTF: {}", trim(error.substr(0, error.find('\n')))));
  }
  for (const std::string& extension : model.extensionsRequired) {
    if (extension.find("compression") != std::string::npos) {
      throw Error(fmt::format("it needs {}; export it uncompressed", extension));
    }
  }
  return model;
}

class Importer {
 public:
  Importer(const tinygltf::Model& model, PolyMesh& mesh, Skeleton& skeleton)
      : model_(model), mesh_(mesh), skeleton_(skeleton) {}

  void run() {
    skeleton_.nodes.resize(model_.nodes.size());
    seen_.resize(model_.nodes.size());
    for (const int root : item(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes) {
      add_node(root, -1, 0);
    }
    if (!model_.animations.empty()) {
      for (const auto& channel : model_.animations[0].channels) add_track(channel);
    }
    mesh_.positions = posed(skeleton_, 0, 0);
  }

 private:
  static double component_at(std::string_view bytes, int type, bool normalised) {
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

  [[nodiscard]] Values viewed(int view_index, std::size_t offset, std::size_t rows, int columns,
                              int type, bool normalised) const {
    const auto& view = item(model_.bufferViews, view_index, "buffer view");
    const auto& data = item(model_.buffers, view.buffer, "buffer").data;
    const std::string_view bytes(reinterpret_cast<const char*>(data.data()), data.size());
    const std::size_t size = tinygltf::GetComponentSizeInBytes(type);
    const std::size_t stride = view.byteStride > 0 ? view.byteStride : size * columns;
    Values values;
    for (std::size_t i = 0; i < rows * columns; ++i) {
      const std::size_t start =
          view.byteOffset + offset + i / columns * stride + i % columns * size;
      values.push_back(component_at(bytes.substr(std::min(start, bytes.size())), type, normalised));
      if (!std::isfinite(values.back())) {
        throw Error(fmt::format("buffer view {} holds something that is not a number", view_index));
      }
    }
    return values;
  }

  /// `size` is how many numbers it must have, if not 0.
  [[nodiscard]] Values accessor(int index, std::size_t size = 0) const {
    const auto& own = item(model_.accessors, index, "accessor");
    const int columns = tinygltf::GetNumComponentsInType(own.type);
    if (own.count > 100'000'000 || (size > 0 && own.count * columns != size)) {
      throw Error(fmt::format("accessor {} has the wrong size", index));
    }
    Values values = own.bufferView < 0 ? Values(own.count * columns)
                                       : viewed(own.bufferView, own.byteOffset, own.count, columns,
                                                own.componentType, own.normalized);
    if (!own.sparse.isSparse) return values;
    const auto& sparse = own.sparse;
    const Values rows = viewed(sparse.indices.bufferView, sparse.indices.byteOffset, sparse.count,
                               1, sparse.indices.componentType, false);
    const Values changes = viewed(sparse.values.bufferView, sparse.values.byteOffset, sparse.count,
                                  columns, own.componentType, own.normalized);
    for (int i = 0; i < count(changes); ++i) {
      const double place = rows[i / columns] * columns + i % columns;
      item(values, place, "entry");
      values[static_cast<std::size_t>(place)] = changes[i];
    }
    return values;
  }

  [[nodiscard]] std::vector<Vec3> vectors(int index, std::size_t size = 0) const {
    const Values values = accessor(index, 3 * size);
    std::vector<Vec3> result;
    for (std::size_t i = 0; i + 2 < values.size(); i += 3) {
      result.push_back({values[i], values[i + 1], values[i + 2]});
    }
    return result;
  }

  void add_node(int index, int parent, int depth) {
    constexpr int deepest = 1000;
    const tinygltf::Node& source = item(model_.nodes, index, "node");
    if (seen_[index] || depth > deepest) throw Error("its nodes do not form a tree");
    seen_[index] = true;
    Skeleton::Node& node = skeleton_.nodes[index];
    node.parent = parent;
    if (source.matrix.size() == 16) node.matrix = affine(source.matrix);
    const std::array given{source.translation, source.rotation, source.scale};
    for (int path = 0; path < count(given); ++path) {
      if (given[path].size() == node.tracks[path].rest.size()) node.tracks[path].rest = given[path];
    }
    if (source.mesh >= 0) {
      const tinygltf::Mesh& mesh = item(model_.meshes, source.mesh, "mesh");
      node.tracks[Skeleton::weights].rest = source.weights.empty() ? mesh.weights : source.weights;
      for (const auto& primitive : mesh.primitives) add_primitive(index, mesh.name, primitive);
    }
    for (const int child : source.children) add_node(child, index, depth + 1);
  }

  void add_primitive(int node, const std::string& mesh_name, const tinygltf::Primitive& primitive) {
    const auto& attributes = primitive.attributes;
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !attributes.contains("POSITION")) return;
    Skeleton::Part part{.node = node, .positions = vectors(attributes.at("POSITION"))};
    const std::size_t size = part.positions.size();
    for (const auto& target : primitive.targets) {
      part.morphs.push_back(target.contains("POSITION") ? vectors(target.at("POSITION"), size)
                                                        : std::vector<Vec3>(size));
    }
    Values& weights = skeleton_.nodes[node].tracks[Skeleton::weights].rest;
    weights.resize(std::max(weights.size(), part.morphs.size()));
    add_skin(model_.nodes[node].skin, attributes, part);

    const int first_face = count(mesh_.faces);
    add_faces(primitive, part.positions);
    const std::string material =
        primitive.material < 0 ? "" : item(model_.materials, primitive.material, "material").name;
    for (const std::string& name : {model_.nodes[node].name, mesh_name, material}) {
      for (int face = first_face; face < count(mesh_.faces) && !name.empty(); ++face) {
        mesh_.groups[name].push_back(face);
      }
    }
    skeleton_.parts.push_back(std::move(part));
  }

  void add_faces(const tinygltf::Primitive& primitive, const std::vector<Vec3>& positions) {
    const int first_vertex = count(mesh_.positions);
    const int first_uv = count(mesh_.uvs);
    mesh_.positions.resize(first_vertex + positions.size());
    const bool has_uvs = primitive.attributes.contains("TEXCOORD_0");
    const Values uvs =
        has_uvs ? accessor(primitive.attributes.at("TEXCOORD_0"), 2 * positions.size()) : Values();
    for (std::size_t i = 0; i + 1 < uvs.size(); i += 2) {
      mesh_.uvs.push_back({uvs[i], 1 - uvs[i + 1]});
    }

    Values indices(positions.size());
    std::iota(indices.begin(), indices.end(), 0);
    if (primitive.indices >= 0) indices = accessor(primitive.indices);
    for (int i = 0; i + 2 < count(indices);
         i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
      const int swap = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
      PolyMesh::Face& face = mesh_.faces.emplace_back();
      for (const int place :
           {primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i, i + 1 + swap, i + 2 - swap}) {
        item(positions, indices[place], "vertex");
        const int vertex = static_cast<int>(indices[place]);
        face.push_back({first_vertex + vertex, has_uvs ? first_uv + vertex : -1});
      }
    }
  }

  /// A part without a skin has its own node as its one joint.
  void add_skin(int index, const std::map<std::string, int>& attributes,
                Skeleton::Part& part) const {
    const std::size_t size = part.positions.size();
    if (index < 0 || !attributes.contains("JOINTS_0")) {
      part.joints = {{.node = part.node}};
      part.influences.assign(size, {Skeleton::Influence{}});
      return;
    }
    const tinygltf::Skin& skin = item(model_.skins, index, "skin");
    const Values matrices =
        skin.inverseBindMatrices < 0 ? Values() : accessor(skin.inverseBindMatrices);
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
      item(model_.nodes, skin.joints[i], "node");
      part.joints.push_back({skin.joints[i], 16 * i + 16 <= matrices.size()
                                                 ? affine(std::span(matrices).subspan(16 * i))
                                                 : Affine()});
    }
    part.influences.resize(size);
    for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)) &&
                      attributes.contains(fmt::format("WEIGHTS_{}", set));
         ++set) {
      const Values joints = accessor(attributes.at(fmt::format("JOINTS_{}", set)), 4 * size);
      const Values weights = accessor(attributes.at(fmt::format("WEIGHTS_{}", set)), 4 * size);
      for (std::size_t i = 0; i < 4 * size; ++i) {
        if (weights[i] == 0) continue;
        item(part.joints, joints[i], "joint");
        part.influences[i / 4].push_back({static_cast<int>(joints[i]), weights[i]});
      }
    }
  }

  void add_track(const tinygltf::AnimationChannel& channel) {
    constexpr std::array<std::string_view, 4> paths{"translation", "rotation", "scale", "weights"};
    const auto* path = std::ranges::find(paths, channel.target_path);
    if (path == paths.end() || channel.target_node < 0) return;
    item(model_.nodes, channel.target_node, "node");
    Skeleton::Track& track = skeleton_.nodes[channel.target_node].tracks[path - paths.begin()];
    const auto& sampler = item(model_.animations[0].samplers, channel.sampler, "sampler");
    if (sampler.interpolation == "STEP") track.blend = Skeleton::Track::Blend::step;
    if (sampler.interpolation == "CUBICSPLINE") track.blend = Skeleton::Track::Blend::cubic;
    track.times = accessor(sampler.input);
    if (!std::ranges::is_sorted(track.times)) throw Error("an animation's times go backward");
    const std::size_t per_key =
        track.rest.size() * (track.blend == Skeleton::Track::Blend::cubic ? 3 : 1);
    track.values = accessor(sampler.output, per_key * track.times.size());
  }

  const tinygltf::Model& model_;
  PolyMesh& mesh_;
  Skeleton& skeleton_;
  std::vector<bool> seen_;
};

}  // namespace

bool is_gltf(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".gltf" || extension == ".glb";
}

Gltf::Gltf(const std::filesystem::path& path) {
  const std::string bytes = read_bytes(path);
  try {
    const tinygltf::Model model = load(bytes, path.parent_path());
    Importer(model, mesh_, skeleton_).run();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace muslin
