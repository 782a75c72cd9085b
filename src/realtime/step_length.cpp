#include "realtime/step_length.hpp"

#include <map>

#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr double free_step = 1.0 / 600;  // s

// Only the finest level feels a contact, and what it can bear grows as the step shrinks.
constexpr double contact_step = 1.0 / 1440;

constexpr double cells_across = 12;     // On the level that bears the bending, at the least.
constexpr double borne_rigidity = 0.02;  // By a level, over weight * spacing^4 / step^2.
constexpr double most_work = 2.4e7;      // Vertices times steps, in a second.

/// Small or stiff pieces need short steps, or their bending would fall to levels too coarse for it.
double bending_step(const Model& model) {
  struct Piece {
    double area = 0;
    int triangles = 0;
    double rigidity_by_weight = 0;
  };
  const Mesh& mesh = model.mesh;
  const std::vector<int> piece_of = pieces_of(mesh);
  std::map<int, Piece> pieces;
  for (int index = 0; index < count(mesh.triangles); ++index) {
    Piece& piece = pieces[piece_of[mesh.triangles[index][0]]];
    const Fabric& fabric = model.cut.fabrics[model.cut.patches[index].fabric];
    piece.area += norm(area_vector(gather(mesh.positions, mesh.triangles[index])));
    ++piece.triangles;
    piece.rigidity_by_weight =
        std::max(piece.rigidity_by_weight,
                 std::max(fabric.bending.warp, fabric.bending.weft) / fabric.weight);
  }
  double step = INFINITY;
  for (const auto& [first, piece] : pieces) {
    const double cell_area = piece.area / std::min(square(cells_across), piece.triangles / 2.0);
    step = std::min(step, cell_area * std::sqrt(borne_rigidity / piece.rigidity_by_weight));
  }
  return step;
}

}  // namespace

double default_step(const Model& model, const Surfaces& surfaces) {
  constexpr int overhead = 200;  // What a step costs besides, in vertices.
  const double affordable = (count(model.mesh.positions) + overhead) / most_work;
  return std::min(surfaces.can_touch() ? contact_step : free_step,
                  std::max(bending_step(model), affordable));
}

}  // namespace muslin
