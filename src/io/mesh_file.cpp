#include "io/mesh_file.hpp"

#include <fmt/core.h>

#include "core/math.hpp"
#include "core/text.hpp"
#include "io/binary.hpp"
#include "io/file.hpp"
#include "io/gltf_file.hpp"
#include "io/obj_file.hpp"

namespace muslin {
namespace {

void check(const PolyMesh& mesh) {
  constexpr double farthest = 1e12;
  if (mesh.faces.empty()) throw Error("it has no faces");
  for (int vertex = 0; vertex < count(mesh.positions); ++vertex) {
    if (!(norm(mesh.positions[vertex]) < farthest)) {
      throw Error(fmt::format("vertex {} has no usable position", vertex));
    }
  }
  for (const Vec2 uv : mesh.uvs) {
    if (!(norm(uv) < farthest)) throw Error("a UV is not a usable number");
  }
}

}  // namespace

PolyMesh parse_stl(std::string_view bytes) {
  constexpr std::size_t header = 80;
  constexpr std::size_t facet = 50;
  PolyMesh mesh;
  // Binary files may start with "solid" too, but only they have a count that fits their size.
  std::string_view body = bytes.substr(std::min(header, bytes.size()));
  const std::size_t facets = body.size() >= 4 ? take<std::uint32_t>(body) : 0;
  if (trim(bytes).starts_with("solid") && body.size() != facets * facet) {
    const std::vector<std::string_view> words = words_of(bytes);
    for (std::size_t i = 0; i + 3 < words.size(); ++i) {
      if (words[i] == "vertex") {
        mesh.positions.push_back(
            {to_number(words[i + 1]), to_number(words[i + 2]), to_number(words[i + 3])});
      }
    }
    if (mesh.positions.size() % 3 != 0 || bytes.rfind("endsolid") == std::string::npos) {
      throw Error("the file ends early");
    }
  } else {
    for (std::size_t i = 0; i < facets; ++i) {
      for (int row = 0; row < 4; ++row) {
        const Vec3 vector{take<float>(body), take<float>(body), take<float>(body)};
        if (row > 0) mesh.positions.push_back(vector);
      }
      take<std::uint16_t>(body);
    }
  }
  for (int first = 0; first < count(mesh.positions); first += 3) {
    mesh.faces.push_back({{first}, {first + 1}, {first + 2}});
  }
  return mesh;
}

PolyMesh read_mesh(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  const bool is_parsed_here = extension == ".ply" || extension == ".stl";
  const std::string bytes = is_parsed_here ? read_bytes(path) : "";
  PolyMesh mesh;
  if (extension == ".obj") {
    mesh = parse_obj(read_text(path), path);
  } else if (is_gltf(path)) {
    mesh = Gltf(path).mesh();
  } else if (!is_parsed_here) {
    throw Error(fmt::format("{}: a mesh must be .obj, .gltf, .glb, .ply or .stl", path.string()));
  }
  try {
    if (is_parsed_here) mesh = extension == ".ply" ? parse_ply(bytes) : parse_stl(bytes);
    check(mesh);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
  return mesh;
}

}  // namespace muslin
