#include "collision/untangle/smooth_mover.hpp"

namespace muslin {
namespace {

EliminationTree elimination_of_cloth(const Surfaces& surfaces) {
  Pattern pattern{.sizes = std::vector(surfaces.cloth_points, 1)};
  for (int triangle = 0; triangle < surfaces.cloth_triangles; ++triangle) {
    pattern.add_element(surfaces.mesh.triangles[triangle], 1);
  }
  return plan_elimination(pattern, dissect(pattern));
}

/// Visits each point of cloth in a separation, with the weight of its move along the normal.
void for_each_corner(const Separation& separation, int cloth_points, const auto& visit) {
  for (int i = 0; i < 3; ++i) {
    for (const auto& [spot, sign] : {std::pair{&separation.first, 1}, {&separation.second, -1}}) {
      if (spot->corners[i] < cloth_points && spot->weights[i] > 0) {
        visit(spot->corners[i], sign * spot->weights[i]);
      }
    }
  }
}

/// Projects displacements onto the separations by Hildreth's method: Gauss-Seidel over their
/// multipliers, which carry over from one projection to the next.
class Projection {
 public:
  Projection(const std::vector<Vec3>& start, const std::vector<Separation>& separations,
             const std::vector<double>& penalties)
      : separations_(separations), penalties_(penalties), pushes_(penalties.size()) {
    for (const Separation& own : separations) {
      Row& row = rows_.emplace_back(Row{.shortfall = own.shortfall(start)});
      for_each_corner(own, count(penalties), [&](int point, double weight) {
        row.mobility += square(weight) / penalties[point];
      });
    }
  }

  /// The right side for the next displacement, given the last.
  std::vector<Vec3> forces_at(std::vector<Vec3> shifts) {
    constexpr int sweeps = 2;
    constexpr double compliance = 0.005;  // Of the mobility. It bounds contradictory multipliers.
    for (int step = 0; step < sweeps * count(rows_); ++step) {
      const Separation& own = separations_[step % count(rows_)];
      Row& row = rows_[step % count(rows_)];
      double shortfall = row.shortfall - compliance * row.mobility * row.multiplier;
      for_each_corner(own, count(shifts), [&](int point, double weight) {
        shortfall -= weight * dot(own.normal, shifts[point]);
      });
      const double change = std::max(shortfall / row.mobility / (1 + compliance), -row.multiplier);
      row.multiplier += change;
      for_each_corner(own, count(shifts), [&](int point, double weight) {
        pushes_[point] += weight * change * own.normal;
        shifts[point] += weight * change / penalties_[point] * own.normal;
      });
    }
    for (int i = 0; i < count(shifts); ++i) shifts[i] = penalties_[i] * shifts[i] + pushes_[i];
    return shifts;
  }

 private:
  struct Row {
    double shortfall = 0;  // Without displacement, m.
    double mobility = 0;
    double multiplier = 0;
  };

  const std::vector<Separation>& separations_;
  const std::vector<double>& penalties_;  // By point.
  std::vector<Row> rows_;
  std::vector<Vec3> pushes_;  // By point: the sum of its multipliers along their normals.
};

}  // namespace

// An edge's weight is its share of the area over its length squared, so that the energy sums the
// squares of the edges' relative changes. On equilateral triangles that is the cotangent weight,
// but it is never negative.
SmoothMover::SmoothMover(const Surfaces& surfaces)
    : surfaces_(surfaces),
      diagonal_(surfaces.cloth_points),
      areas_(surfaces.cloth_points),
      tree_(elimination_of_cloth(surfaces)) {
  for (int triangle = 0; triangle < surfaces.cloth_triangles; ++triangle) {
    const Triangle& own = surfaces.mesh.triangles[triangle];
    const auto corners = gather(surfaces.mesh.positions, own);
    const double third = norm(area_vector(corners)) / 3;
    std::array<double, 3> weights{};
    for (int i = 0; i < 3; ++i) {
      weights[i] = 2 * third / square(norm(corners[next(i)] - corners[previous(i)]));
    }
    const auto [a, b, c] = weights;
    laplacian_.insert(laplacian_.end(), {b + c, -c, a + c, -b, -a, a + b});
    for (int i = 0; i < 3; ++i) {
      diagonal_[own[i]] += weights[next(i)] + weights[previous(i)];
      areas_[own[i]] += third;
    }
  }
}

std::vector<Vec3> SmoothMover::solve(const std::vector<Vec3>& forces) {
  std::array<std::vector<double>, 3> parts;
  std::vector<double> right_side(forces.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(forces, right_side.begin(), [&](Vec3 a) { return component(a, axis); });
    parts[axis] = factor_.solve(right_side);
  }
  std::vector<Vec3> shifts(forces.size());
  for (int i = 0; i < count(shifts); ++i) shifts[i] = {parts[0][i], parts[1][i], parts[2][i]};
  return shifts;
}

std::vector<Vec3> SmoothMover::moved(const std::vector<Vec3>& start,
                                     const std::vector<Separation>& separations) {
  constexpr double fading = 10;  // In depths; a push within the cloth's plane strains it 1/10.
  constexpr double least_fading = 20;  // In gaps.
  double length = least_fading * surfaces_.widest_gap();
  for (const Separation& own : separations) {
    length = std::max(length, fading * own.shortfall(start));
  }
  // The method is quickest with penalties at the geometric mean of the matrix's extreme
  // eigenvalues.
  const int size = surfaces_.cloth_points;
  std::vector<double> screening(size);
  std::vector<double> penalties(size);
  for (int point = 0; point < size; ++point) screening[point] = areas_[point] / square(length);
  for (const Separation& own : separations) {
    for_each_corner(own, size, [&](int point, double /*weight*/) {
      penalties[point] = 2 * std::sqrt(screening[point] * (screening[point] + diagonal_[point]));
    });
  }
  for (int point = 0; point < size; ++point) screening[point] += penalties[point];
  if (!factor_.factorise(tree_, laplacian_, screening)) return start;

  constexpr int iterations = 20;
  Projection projection(start, separations, penalties);
  std::vector<Vec3> shifts(size);
  for (int i = 0; i < iterations; ++i) shifts = solve(projection.forces_at(shifts));

  constexpr double negligible = 1e-3;  // Of the gap. Distant cloth stays exactly where it was.
  std::vector<Vec3> points = start;
  for (int point = 0; point < size; ++point) {
    if (norm(shifts[point]) > negligible * surfaces_.materials[point].gap) {
      points[point] += shifts[point];
    }
  }
  return points;
}

}  // namespace muslin
