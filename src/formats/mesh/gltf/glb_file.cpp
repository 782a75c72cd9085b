// Each frame is a morph target, and the animation gives each its turn. The buffer is streamed, so
// the file is laid out first and filled afterwards. A mesh that tears has all its rips from the
// start, with their lips together.
#include <cstdint>
#include <nlohmann/json.hpp>

#include "base/binary.hpp"
#include "formats/files/output.hpp"
#include "formats/mesh/animation_file.hpp"
#include "formats/mesh/gltf/glb.hpp"
#include "geometry/box.hpp"

namespace muslin {
namespace {

using Json = nlohmann::json;

/// glTF has one UV for each vertex. A vertex keeps its place with its first UV, and is repeated
/// at the end for each other one.
struct Split {
  explicit Split(const PolyMesh& mesh) : corners(mesh.positions.size()) {
    for (int vertex = 0; vertex < count(corners); ++vertex) corners[vertex].vertex = vertex;
    std::map<std::pair<int, int>, int> repeats;
    for (const FaceTriangle& triangle : triangulate(mesh)) {
      for (int i = 0; i < 3; ++i) {
        int vertex = triangle.vertices[i];
        const int uv = triangle.uvs[i];
        if (corners[vertex].uv < 0) corners[vertex].uv = uv;
        if (uv >= 0 && mesh.uvs[corners[vertex].uv] != mesh.uvs[uv]) {
          const auto [repeat, is_new] = repeats.try_emplace({vertex, uv}, count(corners));
          if (is_new) corners.push_back({vertex, uv});
          vertex = repeat->second;
        }
        put<std::uint32_t>(indices, vertex);
      }
    }
  }

  std::vector<PolyMesh::Corner> corners;
  std::string indices;
};

class GlbWriter {
 public:
  explicit GlbWriter(const Animation& animation) : animation_(animation) {
    json_ = {{"asset", {{"version", "2.0"}, {"generator", "Muslin"}}},
             {"scene", 0},
             {"materials",
              {{{"doubleSided", true}, {"pbrMetallicRoughness", {{"metallicFactor", 0}}}}}}};
    for (const AnimatedMesh& object : animation.meshes) {
      splits_.emplace_back(ripped_mesh(object.mesh, object.rips, animation.frames));
    }
    for (int mesh = 0; mesh < count(splits_); ++mesh) add_mesh(mesh);
    if (animation.frames > 1) add_animation();
    json_["buffers"] = {{{"byteLength", size_}}};
  }

  void write(FileWriter& file) const {
    file.write(glb::head(json_.dump(-1, ' ', false, Json::error_handler_t::replace), size_));
    for (const auto& part : parts_) file.write(part());
  }

 private:
  std::size_t add_view(std::size_t size, std::function<std::string()> part) {
    json_["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", size_}, {"byteLength", size}});
    size_ += size;
    parts_.push_back(std::move(part));
    return parts_.size() - 1;
  }

  std::size_t add_bytes(const std::string& bytes) {
    return add_view(bytes.size(), [bytes] { return bytes; });
  }

  std::size_t add_accessor(Json accessor) {
    json_["accessors"].push_back(std::move(accessor));
    return json_["accessors"].size() - 1;
  }

  std::size_t add_accessor(std::size_t view, int component, std::size_t size, const char* type) {
    return add_accessor(
        {{"bufferView", view}, {"componentType", component}, {"count", size}, {"type", type}});
  }

  /// In metres; after the first frame, as offsets from it.
  [[nodiscard]] std::vector<Vec3> points(int frame, int mesh) const {
    const auto with_all_copies = [&](int own) {
      const AnimatedMesh& object = animation_.meshes[mesh];
      std::vector<Vec3> positions = animation_.positions(own, mesh);
      extend_to_copies(object.rips, count(object.mesh.positions), positions);
      return positions;
    };
    const std::vector<Vec3> now = with_all_copies(frame);
    const std::vector<Vec3> base = frame > 0 ? with_all_copies(0) : std::vector<Vec3>(now.size());
    std::vector<Vec3> result;
    for (const auto [vertex, uv] : splits_[mesh].corners) {
      result.push_back(animation_.meshes[mesh].unit * (now[vertex] - base[vertex]));
    }
    return result;
  }

  std::size_t add_points(int frame, int mesh) {
    const auto floats = [](Vec3 a) {
      return std::array{static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
    };
    const std::size_t size = splits_[mesh].corners.size();
    const std::size_t view = add_view(12 * size, [=, this] {
      std::string bytes;
      for (const Vec3 point : points(frame, mesh)) {
        for (const float value : floats(point)) put(bytes, value);
      }
      return bytes;
    });
    const std::size_t accessor = add_accessor(view, glb::float_type, size, "VEC3");
    const Box3 box = bounds(points(frame, mesh));
    json_["accessors"][accessor].update({{"min", floats(box.low)}, {"max", floats(box.high)}});
    return accessor;
  }

  void add_mesh(int mesh) {
    const Split& split = splits_[mesh];
    const AnimatedMesh& object = animation_.meshes[mesh];
    Json primitive{{"material", 0},
                   {"attributes", {{"POSITION", add_points(0, mesh)}}},
                   {"indices", add_accessor(add_bytes(split.indices), glb::unsigned_int,
                                            split.indices.size() / 4, "SCALAR")}};
    if (!object.mesh.uvs.empty()) {
      std::string bytes;
      for (const auto [vertex, uv] : split.corners) {
        const Vec2 point = object.mesh.uvs[std::max(uv, 0)];
        for (const double value : {point.x, 1 - point.y}) put(bytes, static_cast<float>(value));
      }
      primitive["attributes"]["TEXCOORD_0"] =
          add_accessor(add_bytes(bytes), glb::float_type, split.corners.size(), "VEC2");
    }
    for (int frame = 1; frame < animation_.frames; ++frame) {
      primitive["targets"].push_back({{"POSITION", add_points(frame, mesh)}});
    }
    json_["meshes"].push_back({{"name", object.name}, {"primitives", {primitive}}});
    json_["nodes"].push_back({{"name", object.name}, {"mesh", mesh}});
    json_["scenes"][0]["nodes"].push_back(mesh);
  }

  void add_animation() {
    const std::size_t frames = animation_.frames;
    const auto time_of = [&](std::size_t frame) {
      return static_cast<float>(frame / animation_.fps);
    };
    std::string times;
    for (std::size_t frame = 0; frame < frames; ++frame) put(times, time_of(frame));
    const std::size_t input = add_accessor(add_bytes(times), glb::float_type, frames, "SCALAR");
    json_["accessors"][input].update({{"min", {0}}, {"max", {time_of(frames - 1)}}});

    std::string places;
    std::string ones;
    for (std::size_t frame = 1; frame < frames; ++frame) {
      put<std::uint32_t>(places, frame * (frames - 1) + frame - 1);
      put<float>(ones, 1);
    }
    const Json sparse{
        {"count", frames - 1},
        {"indices", {{"bufferView", add_bytes(places)}, {"componentType", glb::unsigned_int}}},
        {"values", {{"bufferView", add_bytes(ones)}}}};
    const std::size_t output = add_accessor({{"componentType", glb::float_type},
                                             {"count", frames * (frames - 1)},
                                             {"type", "SCALAR"},
                                             {"sparse", sparse}});
    Json& clip = json_["animations"][0];
    clip["samplers"].push_back({{"input", input}, {"output", output}});
    for (int mesh = 0; mesh < count(splits_); ++mesh) {
      clip["channels"].push_back(
          {{"sampler", 0}, {"target", {{"node", mesh}, {"path", "weights"}}}});
    }
  }

  const Animation& animation_;
  std::vector<Split> splits_;
  Json json_;
  std::vector<std::function<std::string()>> parts_;  // By buffer view.
  std::size_t size_ = 0;
};

}  // namespace

void write_glb(FileWriter& file, const Animation& animation) { GlbWriter(animation).write(file); }

std::string glb::head(std::string json, std::size_t buffer_size) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::size_t total = 28 + json.size() + buffer_size;
  if (total > UINT32_MAX) throw Error("a GLB cannot exceed 4 GB; write another format");
  std::string bytes = "glTF";
  for (const std::size_t word : {std::size_t{2}, total, json.size()}) {
    put<std::uint32_t>(bytes, word);
  }
  bytes += "JSON" + json;
  put<std::uint32_t>(bytes, buffer_size);
  return bytes + "BIN" + '\0';
}

}  // namespace muslin
