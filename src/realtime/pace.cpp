#include "realtime/pace.hpp"

#include <map>

#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

// In a step, the fastest wave that a piece's own weight can carry crosses this much of a cell. The
// finest level alone then holds that weight at a strain of about 1.5%.
constexpr double cells_per_step = 0.06;

constexpr double borne_rigidity = 0.02;  // By a level, over weight * spacing^4 / step^2.
constexpr double cells_across = 12;      // Of the level that bears the bending, at the least.

constexpr double longest_step = 1.0 / 1440;  // s
constexpr double most_work = 1.6e7;          // Vertices times steps, in a second.
constexpr int step_overhead = 200;           // What a step costs besides, in vertices.
constexpr double longest_stride = 2e-3;      // s

struct Piece {
  [[nodiscard]] double cell_area() const { return 2 * area / triangles; }

  /// The step in which a level with such cells can bear all its bending.
  [[nodiscard]] double bending_step(double cell) const {
    return cell * std::sqrt(borne_rigidity / rigidity_by_weight);
  }

  Box3 box;
  double area = 0;
  int triangles = 0;
  double rigidity_by_weight = 0;
};

std::map<int, Piece> measured_pieces(const Model& model) {
  const Mesh& mesh = model.mesh;
  const std::vector<int> piece_of = pieces_of(mesh);
  std::map<int, Piece> pieces;
  for (int index = 0; index < count(mesh.triangles); ++index) {
    Piece& piece = pieces[piece_of[mesh.triangles[index][0]]];
    const Fabric& fabric = model.cut.fabrics[model.cut.patches[index].fabric];
    const auto corners = gather(mesh.positions, mesh.triangles[index]);
    piece.box = merged(piece.box, bounds(corners));
    piece.area += norm(area_vector(corners));
    ++piece.triangles;
    piece.rigidity_by_weight =
        std::max(piece.rigidity_by_weight,
                 std::max(fabric.bending.warp, fabric.bending.weft) / fabric.weight);
  }
  return pieces;
}

}  // namespace

double default_step(const Model& model) {
  double step = INFINITY;
  for (const auto& [first, piece] : measured_pieces(model)) {
    const double wave_speed = std::sqrt(standard_gravity * diagonal(piece.box) / std::sqrt(2.0));
    step = std::min(
        {step, cells_per_step * std::sqrt(piece.cell_area()) / wave_speed,
         piece.bending_step(std::max(piece.cell_area(), piece.area / square(cells_across)))});
  }
  const double affordable = (count(model.mesh.positions) + step_overhead) / most_work;
  return std::min(longest_step, std::max(step, affordable));
}

Pace pace_for(const Model& model, double step) {
  double stride = longest_stride;
  for (const auto& [first, piece] : measured_pieces(model)) {
    stride = std::min(stride, piece.bending_step(piece.cell_area()) / 2);
  }
  constexpr double most_steps = 6;
  return {step, static_cast<int>(std::clamp(stride / step, 1.0, most_steps))};
}

}  // namespace muslin
