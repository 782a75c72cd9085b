#include "solvers/accurate/direct_solver.hpp"

#include <algorithm>
#include <utility>

#include "geometry/triangle.hpp"
#include "physics/unknowns.hpp"

namespace muslin {
namespace {

constexpr int pair_size = 12;
constexpr std::size_t pair_block_size = pair_size * (pair_size + 1) / 2;

Pattern pattern_at(const Mesh& mesh, const std::vector<bool>& held, std::span<const Vec3> points) {
  Pattern pattern(count(held));
  for (const Triangle& triangle : mesh.triangles) {
    auto unknowns = unknowns_of(triangle);
    for (int& unknown : unknowns) unknown = held[unknown] ? no_unknown : unknown;
    pattern.add_element(unknowns,
                        centre({points[triangle[0]], points[triangle[1]], points[triangle[2]]}));
  }
  return pattern;
}

}  // namespace

Pattern pattern_of(const Mesh& mesh, const std::vector<bool>& held) {
  return pattern_at(mesh, held, mesh.positions);
}

DirectSolver::DirectSolver(const Mesh& mesh, const std::vector<bool>& held,
                           const EliminationTree& plan)
    : mesh_(mesh),
      held_(held),
      plain_plan_(plan),
      triangle_at_(mesh.positions.size()),
      cholesky_(std::make_unique<Cholesky>(plan)) {
  for (int triangle = 0; triangle < count(mesh.triangles); ++triangle) {
    for (const int vertex : mesh.triangles[triangle]) triangle_at_[vertex] = triangle;
  }
}

bool DirectSolver::is_within_cloth(const Pair& pair) const {
  return std::ranges::max(pair.points) < count(mesh_.positions);
}

void DirectSolver::plan(std::vector<Pair> pairs, std::span<const Vec3> positions) {
  iterations_since_plan_ = 0;
  const bool was_plain = std::exchange(planned_, std::move(pairs)).empty();
  if (planned_.empty()) {
    if (!was_plain) cholesky_ = std::make_unique<Cholesky>(plain_plan_);
    return;
  }
  Pattern pattern = pattern_at(mesh_, held_, positions);
  for (const Pair& pair : planned_) {
    std::array<int, pair_size> unknowns{};
    for (int i = 0; i < pair_size; ++i) {
      const int unknown = vertex_size * pair.points[i / 3] + i % 3;
      unknowns[i] = held_[unknown] ? no_unknown : unknown;
    }
    pattern.add_element(unknowns, lerp(positions[pair.points[0]], positions[pair.points[1]], 0.25));
  }
  contact_plan_ = dissect(pattern);
  cholesky_ = std::make_unique<Cholesky>(contact_plan_);
}

void DirectSolver::add_to_triangle(int triangle, std::array<int, 2> vertices, const Mat3& block,
                                   std::span<double> values) const {
  const Triangle& corners = mesh_.triangles[triangle];
  const auto row_of = [&](int vertex) {
    return vertex_size * static_cast<int>(std::ranges::find(corners, vertex) - corners.begin());
  };
  add_block(block, row_of(vertices[0]), row_of(vertices[1]),
            values.subspan(std::size_t{element_hessian_size} * triangle));
}

void DirectSolver::add_coupling(const Hessian::Coupling& coupling, std::span<double> values) {
  const auto& [points, first_side] = coupling.pair;
  const auto place = std::ranges::lower_bound(planned_, coupling.pair);
  const bool planned = place != planned_.end() && *place == coupling.pair;
  if (!planned && is_within_cloth(coupling.pair)) unplanned_.push_back(coupling);
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const Mat3 block = coupling.weights[i] * coupling.weights[j] * coupling.stiffness;
      if (planned) {
        add_block(block, 3 * i, 3 * j, values.last(pair_block_size * (planned_.end() - place)));
      } else if ((i < first_side) == (j < first_side) && points[i] < count(mesh_.positions)) {
        add_to_triangle(coupling.triangles[i < first_side ? 0 : 1], {points[i], points[j]}, block,
                        values);
      }
    }
  }
}

bool DirectSolver::set_matrix(Hessian& hessian, std::span<const Vec3> positions) {
  constexpr int iterations_worth_a_plan = 30;
  if (iterations_since_plan_ > iterations_worth_a_plan) plan_for(hessian.couplings, positions);
  std::vector<double>& values = hessian.triangles;
  values.resize(values.size() + pair_block_size * planned_.size());
  for (int vertex = 0; vertex < count(hessian.vertices); ++vertex) {
    if (hessian.vertices[vertex] == Mat3{}) continue;
    add_to_triangle(triangle_at_[vertex], {vertex, vertex}, hessian.vertices[vertex], values);
  }
  unplanned_.clear();
  for (const Hessian::Coupling& coupling : hessian.couplings) {
    if (coupling.stiffness != Mat3{}) add_coupling(coupling, values);
  }
  if (!cholesky_->factorise(values, hessian.diagonal)) return false;
  rank_ones_.clear();
  for (const auto& [direction, stiffness] : hessian.rank_ones) {
    RankOne own{.direction = {direction.begin(), direction.end()}};
    own.response = solve(own.direction);
    own.weight = 1 / (1 / stiffness + dot(own.direction, own.response));
    rank_ones_.push_back(std::move(own));
  }
  return true;
}

std::vector<double> DirectSolver::solve(std::vector<double> right_side) {
  return with_rank_ones(conjugate_gradients(std::move(right_side)));
}

std::vector<double> DirectSolver::with_rank_ones(std::vector<double> solution) const {
  for (const auto& [direction, response, weight] : rank_ones_) {
    const double push = -weight * dot(direction, solution);
    solution = add_scaled(std::move(solution), push, response);
  }
  return solution;
}

/// The factor has each side's own block of such a coupling. This adds the blocks between the sides.
void DirectSolver::add_unplanned(std::span<const double> vector, std::span<double> product) const {
  for (const Hessian::Coupling& coupling : unplanned_) {
    const auto& [points, first_side] = coupling.pair;
    std::array<Vec3, 2> sides;
    for (int i = 0; i < 4; ++i) {
      sides[i < first_side ? 0 : 1] += coupling.weights[i] * position_part(vector, points[i]);
    }
    for (int i = 0; i < 4; ++i) {
      add_to_position(product, points[i],
                      coupling.weights[i] * (coupling.stiffness * sides[i < first_side ? 1 : 0]));
    }
  }
}

std::vector<double> DirectSolver::conjugate_gradients(std::vector<double> right_side) {
  std::vector<double> direction = cholesky_->solve(right_side);
  if (unplanned_.empty()) return direction;

  constexpr int most_iterations = 12;
  constexpr double tolerance = 3e-2;
  std::vector<double>& residual = right_side;
  std::vector<double> factored_part = residual;  // The factorised matrix times the direction.
  std::vector<double> solution(residual.size());
  double error = dot(residual, direction);
  const double allowed = square(tolerance) * error;
  for (int iteration = 0; iteration < most_iterations && error > allowed; ++iteration) {
    ++iterations_since_plan_;
    std::vector<double> product = factored_part;
    add_unplanned(direction, product);
    const double curvature = dot(direction, product);
    if (!(curvature > 0)) return iteration == 0 ? direction : solution;
    solution = add_scaled(std::move(solution), error / curvature, direction);
    residual = add_scaled(std::move(residual), -error / curvature, product);
    const std::vector<double> corrected = cholesky_->solve(residual);
    const double beta = dot(residual, corrected) / error;
    error *= beta;
    direction = add_scaled(corrected, beta, direction);
    factored_part = add_scaled(residual, beta, factored_part);
  }
  return solution;
}

}  // namespace muslin
