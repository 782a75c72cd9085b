#include "solvers/realtime/carrier/carrier.hpp"

#include <algorithm>
#include <map>

#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"
#include "solvers/realtime/hierarchy/level.hpp"

namespace muslin {
namespace {

/// A finer mesh keeps more: 2,000 of 8,000, and 4,000 of 65,000.
double fewest_kept(double vertices) { return std::max(1400.0, 42 * std::pow(vertices, 0.4)); }

/// Just short of a whole number of cells, which keeps a grid regular; 0 for a piece that stays.
std::vector<double> radii_for(const Mesh& mesh) {
  const std::vector<int> piece_of = pieces_of(mesh);
  std::map<int, std::pair<double, double>> areas_and_cells;
  for (const Triangle& triangle : mesh.triangles) {
    auto& [area, cells] = areas_and_cells[piece_of[triangle[0]]];
    area += norm(area_vector(gather(mesh.positions, triangle)));
    cells += 0.5;
  }
  std::vector<double> radii;
  for (const int piece : piece_of) {
    const auto [area, cells] = areas_and_cells[piece];
    const double ratio = std::floor(std::sqrt(cells / fewest_kept(cells)));
    radii.push_back(ratio < 2 ? 0 : (ratio - 0.1) * std::sqrt(area / cells));
  }
  return radii;
}

/// Each triangle is cut like the nearest fine one at its first corner.
Cut cut_for(const Model& fine, const Simplified& coarse) {
  const auto around = triangles_at(fine.mesh);
  const auto fine_corners = [&](int index) {
    return gather(fine.mesh.positions, fine.mesh.triangles[index]);
  };
  Cut cut{.fabrics = fine.cut.fabrics};
  for (const Triangle& triangle : coarse.mesh.triangles) {
    const auto corners = gather(coarse.mesh.positions, triangle);
    const int nearest = std::ranges::min(around[coarse.sources[triangle[0]]], {}, [&](int index) {
      return norm(centre(fine_corners(index)) - centre(corners));
    });
    Cut::Patch& patch = cut.patches.emplace_back(fine.cut.patches[nearest]);
    const std::array<Vec3, 2> grain =
        grain_in_plane(normalized(area_vector(corners)),
                       warp_direction(fine_corners(nearest), patch,
                                      normalized(area_vector(fine_corners(nearest)))));
    std::ranges::transform(corners, patch.uvs.emplace().begin(), [&](Vec3 corner) {
      return Vec2{dot(corner, grain[0]), dot(corner, grain[1])};
    });
  }
  return cut;
}

}  // namespace

std::optional<Carrier> carrier_for(const Model& model, const std::vector<bool>& pinned) {
  if (model.cut.is_prestrained()) return std::nullopt;
  const std::vector<double> radii = radii_for(model.mesh);
  if (std::ranges::max(radii) == 0) return std::nullopt;
  Simplified simple = simplify(model.mesh, radii, pinned);
  Model coarse(simple.mesh, cut_for(model, simple));
  coarse.gravity = model.gravity;
  return Carrier{std::move(coarse), std::move(simple.sources), std::move(simple.ties)};
}

}  // namespace muslin
