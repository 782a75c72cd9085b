#include "formats/mesh/mesh_file.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/place.hpp"
#include "formats/files/file.hpp"
#include "formats/mesh/gltf/gltf_file.hpp"
#include "formats/mesh/obj_file.hpp"

namespace muslin {
namespace {

void check_usable(const PolyMesh& mesh) {
  if (mesh.faces.empty()) throw Error("it has no faces");
  for (int vertex = 0; vertex < count(mesh.positions); ++vertex) {
    if (!(norm(mesh.positions[vertex]) < farthest_coordinate)) {
      throw Error(fmt::format("vertex {} has no usable position", vertex));
    }
  }
  for (const Vec2 uv : mesh.uvs) {
    if (!(norm(uv) < farthest_coordinate)) throw Error("a UV is not a usable number");
  }
}

}  // namespace

PolyMesh read_mesh(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  PolyMesh mesh;
  if (extension == ".obj") {
    mesh = parse_obj(read_text(path, limits::file_bytes), path);
  } else if (is_gltf(path)) {
    mesh = read_gltf_mesh(path);
  } else if (extension == ".ply" || extension == ".stl") {
    std::string bytes = read_bytes(path);
    mesh = with_place(
        path, [&] { return (extension == ".ply" ? parse_ply : parse_stl)(std::move(bytes)); });
  } else {
    throw Error(fmt::format("{}: a mesh must be .obj, .gltf, .glb, .ply or .stl", path.string()));
  }
  with_place(path, [&] { check_usable(mesh); });
  return mesh;
}

}  // namespace muslin
