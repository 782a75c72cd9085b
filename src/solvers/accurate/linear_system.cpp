#include "solvers/accurate/linear_system.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"
#include "solvers/accurate/vectors.hpp"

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

void add_block(const Mat3& block, int row, int column, std::span<double> values) {
  for (int i = row; i < row + 3; ++i) {
    for (int j = column; j < std::min(column + 3, i + 1); ++j) {
      values[i * (i + 1) / 2 + j] += component(block[i - row], j - column);
    }
  }
}

Pattern pattern_of(const Mesh& mesh, const std::vector<bool>& held) {
  return pattern_at(mesh, held, mesh.positions);
}

LinearSystem::LinearSystem(const Mesh& mesh, const std::vector<bool>& held,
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

bool LinearSystem::is_within_cloth(const Contact& contact) const {
  return std::ranges::max(contact.pair.points) < count(mesh_.positions);
}

bool LinearSystem::plan_is_stale() const {
  constexpr int iterations_worth_a_plan = 30;
  return iterations_since_plan_ > iterations_worth_a_plan;
}

void LinearSystem::plan_for(std::span<const Contact> contacts, std::span<const Vec3> points) {
  iterations_since_plan_ = 0;
  const bool was_plain = planned_.empty();
  planned_.clear();
  for (const Contact& contact : contacts) {
    if (is_within_cloth(contact)) planned_.push_back(contact.pair);
  }
  if (planned_.empty()) {
    if (!was_plain) cholesky_ = std::make_unique<Cholesky>(plain_plan_);
    return;
  }
  Pattern pattern = pattern_at(mesh_, held_, points);
  for (const Pair& pair : planned_) {
    std::array<int, pair_size> unknowns{};
    for (int i = 0; i < pair_size; ++i) {
      const int unknown = vertex_size * pair.points[i / 3] + i % 3;
      unknowns[i] = held_[unknown] ? no_unknown : unknown;
    }
    pattern.add_element(unknowns, lerp(points[pair.points[0]], points[pair.points[1]], 0.25));
  }
  contact_plan_ = dissect(pattern);
  cholesky_ = std::make_unique<Cholesky>(contact_plan_);
}

void LinearSystem::add_to_triangle(int triangle, std::array<int, 2> vertices, const Mat3& block,
                                   std::span<double> values) const {
  const Triangle& corners = mesh_.triangles[triangle];
  const auto row_of = [&](int vertex) {
    return vertex_size * static_cast<int>(std::ranges::find(corners, vertex) - corners.begin());
  };
  add_block(block, row_of(vertices[0]), row_of(vertices[1]),
            values.subspan(std::size_t{element_hessian_size} * triangle));
}

void LinearSystem::add_contact(const Contact& contact, const Mat3& hessian,
                               std::span<double> values) {
  const auto& [points, first_side] = contact.pair;
  const auto place = std::ranges::lower_bound(planned_, contact.pair);
  const bool planned = place != planned_.end() && *place == contact.pair;
  if (!planned && is_within_cloth(contact)) unplanned_.push_back({contact, hessian});
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const Mat3 block = contact.weights[i] * contact.weights[j] * hessian;
      if (planned) {
        add_block(block, 3 * i, 3 * j, values.last(pair_block_size * (planned_.end() - place)));
      } else if ((i < first_side) == (j < first_side) && points[i] < count(mesh_.positions)) {
        add_to_triangle(contact.triangles[i < first_side ? 0 : 1], {points[i], points[j]}, block,
                        values);
      }
    }
  }
}

bool LinearSystem::factorise(std::vector<double>& triangle_blocks, std::span<const double> diagonal,
                             std::span<const Mat3> vertex_blocks, std::span<const Contact> contacts,
                             std::span<const ContactResponse> responses) {
  std::vector<double>& values = triangle_blocks;
  values.resize(values.size() + pair_block_size * planned_.size());
  for (int vertex = 0; vertex < count(vertex_blocks); ++vertex) {
    add_to_triangle(triangle_at_[vertex], {vertex, vertex}, vertex_blocks[vertex], values);
  }
  unplanned_.clear();
  for (int i = 0; i < count(contacts); ++i) {
    if (responses[i].hessian != Mat3{}) add_contact(contacts[i], responses[i].hessian, values);
  }
  return cholesky_->factorise(values, diagonal);
}

void LinearSystem::add_joins(std::span<const double> vector, std::span<double> product) const {
  for (const auto& [contact, hessian] : unplanned_) {
    const auto& [points, first_side] = contact.pair;
    std::array<Vec3, 2> sides;
    for (int i = 0; i < 4; ++i) {
      sides[i < first_side ? 0 : 1] += contact.weights[i] * position_part(vector, points[i]);
    }
    for (int i = 0; i < 4; ++i) {
      add_to_position(product, points[i],
                      contact.weights[i] * (hessian * sides[i < first_side ? 1 : 0]));
    }
  }
}

std::vector<double> LinearSystem::solve(std::vector<double> right_side) {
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
    add_joins(direction, product);
    const double curvature = dot(direction, product);
    if (!(curvature > 0)) return iteration == 0 ? direction : solution;
    solution = add_scaled(std::move(solution), error / curvature, direction);
    residual = add_scaled(std::move(residual), -error / curvature, product);
    const std::vector<double> corrected = cholesky_->solve(residual);
    const double memory = dot(residual, corrected) / error;
    error *= memory;
    direction = add_scaled(corrected, memory, direction);
    factored_part = add_scaled(residual, memory, factored_part);
  }
  return solution;
}

}  // namespace muslin
