#include "solvers/realtime/step_plan.hpp"

#include <algorithm>
#include <map>

#include "base/statistics.hpp"
#include "geometry/box.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"
#include "solvers/realtime/hierarchy/capacity.hpp"

namespace muslin {
namespace {

// A piece of size L swings in a time sqrt(L / g). Stiffness-proportional damping with this share of
// that time damps the crack of a whip, and leaves the swing alone.
constexpr double damping_over_swing = 0.003;
constexpr double least_damping = 1.5;  // Steps.
constexpr double most_damping = 5;

// The finest level alone would hold a piece's own weight at about this strain, or less where more
// triangles let a load gather in a smaller spot. The numbers are empirical.
double finest_strain(int triangles) {
  return 0.037 * std::min(std::pow(4000.0 / triangles, 0.3), 1.0);
}

constexpr double borne_stretch = 0.52;  // By a level, over weight * spacing^2 / (gain * step^2).

constexpr double borne_rigidity = 0.02;  // By a level, over weight * spacing^4 / step^2.
constexpr double cells_across = 12;      // Of the level that bears the bending, at the least.

constexpr double longest_step = 1.0 / 1440;  // s
constexpr double most_work = 2.4e7;          // Vertices times steps, in a second.
constexpr int step_overhead = 200;           // What a step costs besides, in vertices.
constexpr double longest_stride = 2e-3;      // s

struct Piece {
  [[nodiscard]] double cell_area() const { return 2 * area / count(heights); }

  /// That of a grid whose triangles are as thin as the thinner of its own.
  [[nodiscard]] double spacing() const { return std::sqrt(2.0) * quantile(heights, 0.03); }

  /// The step in which a level with such cells can bear all its bending.
  [[nodiscard]] double bending_step(double cell) const {
    return cell * std::sqrt(borne_rigidity / rigidity_by_weight);
  }

  [[nodiscard]] double size() const { return diagonal(box) / std::sqrt(2.0); }

  /// That of a rectangle with its area and border; infinite, if it is closed.
  [[nodiscard]] double width() const {
    const double mean_side = std::max(border, 0.0) / 4;
    return area / (mean_side + std::sqrt(std::max(square(mean_side) - area, 0.0)));
  }

  [[nodiscard]] double damping_time() const {
    return damping_over_swing * std::sqrt(size() / standard_gravity);
  }

  [[nodiscard]] double stretch_step(Freedom freedom) const {
    const double product =  // step * (step + 2 * damping_time)
        borne_stretch * square(spacing()) * finest_strain(count(heights)) /
        (standard_gravity * size());
    return freedom == Freedom::free ? std::sqrt(square(damping_time()) + product) - damping_time()
                                    : std::sqrt(product / (1 + 2 * least_damping));
  }

  /// The step in which a level with such cells can bear all its stretch stiffness.
  [[nodiscard]] double stretch_bearing_step(double cell) const {
    return cell * std::sqrt(borne_stretch / (gain_of_damping(most_damping) * stretch_by_weight));
  }

  /// For the coarsest level that fits into it.
  [[nodiscard]] double taut_step() const {
    return stretch_bearing_step(std::min(size() / 3, area / size() / 1.5));
  }

  /// For three cells across a square, and four across a strip. A strip's coarser triangles are
  /// slivers, which bear little and stiffen its folds.
  [[nodiscard]] double narrow_step() const {
    const double across = std::min(size(), width());
    return stretch_bearing_step(across / (4 - across / size()));
  }

  /// The step in which the finest level can bear all its stretch stiffness.
  [[nodiscard]] double loaded_step() const {
    return 0.7 * spacing() *
           std::sqrt(borne_stretch / (gain_of_damping(least_damping) * stretch_by_weight));
  }

  Box3 box;
  double area = 0;
  double border = 0;            // Its length.
  std::vector<double> heights;  // The least of each triangle.
  double rigidity_by_weight = 0;
  double stretch_by_weight = 0;
};

std::map<int, Piece> measured_pieces(const Model& model) {
  const Mesh& mesh = model.mesh;
  const std::vector<int> piece_of = pieces_of(mesh);
  std::vector<double> rigidities;
  std::vector<double> stretches;
  for (const Material& material : model.materials) {
    stretches.push_back(std::max(material.stretch.x, material.stretch.y));
    rigidities.push_back(
        std::max(material.rigidity.x * stiffness_bound(material.laws[mode::weft_bending]),
                 material.rigidity.y * stiffness_bound(material.laws[mode::warp_bending])));
  }
  const std::vector<FirstUses> firsts = first_uses(mesh);
  std::map<int, Piece> pieces;
  for (int index = 0; index < count(mesh.triangles); ++index) {
    Piece& piece = pieces[piece_of[mesh.triangles[index][0]]];
    const Cut::Patch& patch = model.cut.patches[index];
    const double weight = model.cut.fabrics[patch.fabric].weight;
    const std::array<Vec2, 3>& corners = model.rest[index].corners;
    piece.box = merged(piece.box, bounds(gather(mesh.positions, mesh.triangles[index])));
    piece.area += model.rest[index].area;
    double longest = 0;
    for (int i = 0; i < 3; ++i) {
      const double length = norm(corners[next(i)] - corners[previous(i)]);
      longest = std::max(longest, length);
      piece.border += firsts[index].edges[i] ? length : -length;  // Inner edges cancel.
    }
    piece.heights.push_back(2 * model.rest[index].area / longest);
    piece.stretch_by_weight =
        std::max(piece.stretch_by_weight, patch.stretch * stretches[patch.fabric] / weight);
    piece.rigidity_by_weight =
        std::max(piece.rigidity_by_weight, patch.bending * rigidities[patch.fabric] / weight);
  }
  return pieces;
}

double step_for(const std::map<int, Piece>& pieces, Freedom freedom) {
  double step = INFINITY;
  for (const auto& [first, piece] : pieces) {
    step = std::min(
        {step, piece.stretch_step(freedom),
         piece.bending_step(std::max(piece.cell_area(), piece.area / square(cells_across)))});
  }
  return std::min(step, longest_step);
}

}  // namespace

bool bears_heavy_loads(const Model& model) {
  return !model.chambers.empty() || model.cut.can_tear();
}

double fitting_step(const Model& model, Freedom freedom) {
  return step_for(measured_pieces(model), freedom);
}

StepPlan plan_steps(const Model& model, Freedom freedom, std::optional<double> given_step) {
  const double affordable = (count(model.mesh.positions) + step_overhead) / most_work;
  const std::map<int, Piece> pieces = measured_pieces(model);
  double wanted = step_for(pieces, freedom);
  const bool is_loaded = bears_heavy_loads(model);
  for (const auto& [first, piece] : pieces) {
    wanted = std::min(
        {wanted, piece.taut_step(), is_loaded ? piece.loaded_step() : piece.narrow_step()});
  }
  wanted = std::max(wanted, std::min(affordable, longest_step));
  // A soft finest level bulges between the coarser ones under gas, so that is worth slower frames.
  constexpr double most_slowing = 8;
  for (const auto& [first, piece] : pieces) {
    const double firm = std::min(6 * piece.loaded_step(), piece.taut_step() / 2);
    if (!model.chambers.empty()) {
      wanted = std::min(wanted, std::max(firm, affordable / most_slowing));
    }
  }
  const double step = given_step.value_or(wanted);
  double stride = longest_stride;
  double damping_time = most_damping * step;
  for (const auto& [first, piece] : pieces) {
    stride = std::min(stride, piece.bending_step(piece.cell_area()) / 2);
    damping_time = std::min(damping_time, piece.damping_time());
  }
  constexpr double most_steps = 6;
  return {.step = step,
          .stride = static_cast<int>(std::clamp(stride / step, 1.0, most_steps)),
          .damping_steps = freedom == Freedom::free ? std::max(damping_time / step, least_damping)
                                                    : least_damping};
}

}  // namespace muslin
