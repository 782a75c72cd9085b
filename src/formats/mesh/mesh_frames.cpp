#include "formats/mesh/mesh_frames.hpp"
#include <fmt/core.h>
#include <algorithm>
#include <memory>
#include "base/math.hpp"
#include "formats/files/numbered_files.hpp"
#include "formats/mesh/mesh_file.hpp"
#include "formats/mesh/point_cache.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// Where the vertices of a torn mesh lie in an earlier frame. Faces keep their order and their UVs
/// through a tear, though one may become its triangles.
std::vector<Vec3> traced_back(const PolyMesh& torn, const PolyMesh& earlier,
                              const std::filesystem::path& file) {
  const auto fail = [&] {
    throw Error(fmt::format("{}: it is not the same mesh, with the same UVs, as the other frames",
                            file.string()));
  };
  std::vector<Vec3> positions = earlier.positions;
  positions.resize(torn.positions.size());
  auto part = torn.faces.begin();
  for (const PolyMesh::Face& face : earlier.faces) {
    for (int triangles = count(face) - 2; triangles > 0; triangles -= count(*part++) - 2) {
      if (part == torn.faces.end()) fail();
      for (const PolyMesh::Corner corner : *part) {
        auto same = std::ranges::find(face, corner.vertex, &PolyMesh::Corner::vertex);
        if (same == face.end() && corner.uv >= 0) {
          same = std::ranges::find(face, corner.uv, &PolyMesh::Corner::uv);
        }
        if (same == face.end()) fail();
        positions[corner.vertex] = earlier.positions[same->vertex];
      }
    }
  }
  if (part != torn.faces.end()) fail();
  return positions;
}

}  // namespace

MeshFrames read_mesh_frames(PolyMesh rest, const std::optional<std::filesystem::path>& frames) {
  std::vector<Vec3> positions = rest.positions;
  if (!frames) {
    return {std::move(rest), positions, 1, [positions](int /*frame*/) { return positions; }};
  }
  if (is_numbered(*frames)) {
    const std::vector<std::filesystem::path> files = numbered_files(*frames);
    if (const PolyMesh torn = read_mesh(files.back()); torn.positions.size() > positions.size()) {
      return {torn, traced_back(torn, rest, files.back()), count(files), [torn, files](int frame) {
                return traced_back(torn, read_mesh(files[frame]), files[frame]);
              }};
    }
  }
  const auto cache = std::make_shared<PointCache>(*frames, count(positions));
  return {std::move(rest), std::move(positions), cache->frames(),
          [cache](int frame) { return cache->at(frame); }};
}

}  // namespace muslin
