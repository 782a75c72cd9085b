#include "solvers/realtime/hierarchy/levels.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/statistics.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"
#include "solvers/realtime/hierarchy/galerkin.hpp"

namespace muslin {
namespace {

constexpr double radius_over_spacing = 1.8;  // Between a grid's diagonal and two of its cells.
constexpr double least_reduction = 0.85;

/// For each vertex, at least that of its piece's usual spacing.
void widen_radii(const Mesh& mesh, std::vector<double>& radii) {
  const std::vector<int> pieces = pieces_of(mesh);
  std::map<int, std::vector<double>> areas;
  for (const Triangle& triangle : mesh.triangles) {
    areas[pieces[triangle[0]]].push_back(norm(area_vector(gather(mesh.positions, triangle))));
  }
  std::vector<double> spacings(pieces.size());
  for (const auto& [piece, own] : areas) spacings[piece] = std::sqrt(2 * quantile(own, 0.5));
  for (int vertex = 0; vertex < count(pieces); ++vertex) {
    radii[vertex] = std::max(2 * radii[vertex], radius_over_spacing * spacings[pieces[vertex]]);
  }
}

/// With its heaviest corner first, which also stands in for any corner that has no weight.
Tie tidied(Tie tie) {
  const auto heaviest = std::ranges::max_element(tie.weights) - tie.weights.begin();
  std::swap(tie.corners[0], tie.corners[heaviest]);
  std::swap(tie.weights[0], tie.weights[heaviest]);
  for (int i = 1; i < 3; ++i) {
    if (tie.weights[i] <= 0) tie.corners[i] = tie.corners[0];
  }
  return tie;
}

/// Fins, pinholes and narrow straps keep vertices that are far too close for their level. Each
/// would repeat a motion of the finer one. So their ties go to one of them, and the others stand
/// idle.
void bypass_crowds(std::span<const double> radii, Simplified& simple) {
  constexpr double crowded = 0.3;  // Of the radius.
  const std::vector<Vec3>& points = simple.mesh.positions;
  const std::vector<std::vector<int>> neighbours = neighbours_of(simple.mesh);
  std::vector<int> heirs(points.size(), -1);
  for (int first = 0; first < count(heirs); ++first) {
    std::vector<int> pending{first};
    while (!pending.empty()) {
      const int own = pending.back();
      pending.pop_back();
      if (heirs[own] >= 0) continue;
      if (norm(points[own] - points[first]) > crowded * radii[simple.sources[first]]) continue;
      heirs[own] = first;
      pending.insert(pending.end(), neighbours[own].begin(), neighbours[own].end());
    }
  }
  for (Tie& tie : simple.ties) tie.corners = gather(heirs, tie.corners);
}

/// They are those of the finest mesh, since a coarse one may lose the triangles of a fin.
void add_pieces(const Mesh& finest, std::vector<Level>& levels) {
  Level top;
  std::map<int, int> nodes;
  for (const int piece : picked(pieces_of(finest), levels.back().sources)) {
    const auto [place, is_new] = nodes.try_emplace(piece, count(nodes));
    if (is_new) top.sources.push_back(piece);
    levels.back().ties.push_back(tidied({{place->second}, {1}}));
  }
  levels.push_back(std::move(top));
}

Level finest_level(const Mesh& mesh) {
  Level level{.sources = std::vector<int>(mesh.positions.size())};
  std::iota(level.sources.begin(), level.sources.end(), 0);
  return level;
}

}  // namespace

std::vector<Level> levels_of(const Mesh& mesh, std::span<const Stiffness> stiffness) {
  std::vector<Level> levels{finest_level(mesh)};
  Mesh coarsest = mesh;
  std::vector<double> radii(mesh.positions.size());
  while (true) {
    widen_radii(coarsest, radii);
    Simplified simple = simplify(coarsest, radii);
    if (count(simple.sources) > least_reduction * count(radii)) break;
    bypass_crowds(radii, simple);
    for (const Tie& tie : simple.ties) levels.back().ties.push_back(tidied(tie));
    levels.push_back({.sources = picked(levels.back().sources, simple.sources),
                      .triangles = simple.mesh.triangles});
    radii = picked(radii, simple.sources);
    coarsest = std::move(simple.mesh);
  }
  add_pieces(mesh, levels);
  set_springs(mesh.triangles, stiffness, levels);
  return levels;
}

std::vector<Level> single_level(const Mesh& mesh, std::span<const Stiffness> stiffness) {
  std::vector<Level> levels{finest_level(mesh)};
  set_springs(mesh.triangles, stiffness, levels);
  return levels;
}

}  // namespace muslin
