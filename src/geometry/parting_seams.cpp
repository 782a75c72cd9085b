#include "geometry/parting_seams.hpp"

#include <algorithm>

#include "base/math.hpp"

namespace muslin {

void open_parting_seams(WeldedMesh& welded, std::span<const std::vector<Vec3>> frames) {
  constexpr double together = 5e-5;  // m: far within any gap, and above the rounding of a cache.
  std::vector<std::vector<int>> copies(welded.source_vertices.size());
  for (int index = 0; index < count(welded.sources); ++index) {
    for (int i = 0; i < 3; ++i) {
      const int source = welded.sources[index].vertices[i];
      const auto moves_alike = [&](int vertex) {
        return std::ranges::all_of(frames, [&](const std::vector<Vec3>& frame) {
          return norm(frame[source] - frame[welded.source_vertices[vertex]]) < together;
        });
      };
      const int first = welded.mesh.triangles[index][i];
      if (moves_alike(first)) continue;
      auto copy = std::ranges::find_if(copies[first], moves_alike);
      if (copy == copies[first].end()) {
        copy = copies[first].insert(copy, count(welded.source_vertices));
        welded.source_vertices.push_back(source);
        welded.mesh.positions.push_back(welded.mesh.positions[first]);
      }
      welded.leaders[source] = welded.mesh.triangles[index][i] = *copy;
    }
  }
}

}  // namespace muslin
