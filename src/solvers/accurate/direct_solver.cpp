#include "solvers/accurate/direct_solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/parallel.hpp"
#include "physics/unknowns.hpp"

namespace muslin {
namespace {

/// A dissection takes as long as this many multiplications of a factorisation, for each vertex.
constexpr double dissection_work = 1e5;

void set_values(const Hessian::Coupling& coupling, std::span<double> values) {
  std::array<double, 4> weights{};
  int corners = 0;
  for (int i = 0; i < 4; ++i) {
    if (coupling.vertices[i] >= 0) weights[corners++] = coupling.weights[i];
  }
  auto value = values.begin();
  for (int row = 0; row < 3 * corners; ++row) {
    const Vec3 scaled_row = weights[row / 3] * coupling.stiffness[row % 3];
    for (int column = 0; column <= row; ++column) {
      *value++ = weights[column / 3] * component(scaled_row, column % 3);
    }
  }
}

/// Between the sides of each contact within cloth.
std::vector<std::array<int, 2>> links_of(std::span<const Hessian::Coupling> couplings,
                                         int vertices) {
  std::vector<std::array<int, 2>> links;
  for (const Hessian::Coupling& coupling : couplings) {
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        const auto [low, high] = std::minmax(coupling.vertices[i], coupling.vertices[j]);
        if (low >= 0 && high < vertices && coupling.weights[i] > 0 && coupling.weights[j] < 0) {
          links.push_back({low, high});
        }
      }
    }
  }
  std::ranges::sort(links);
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return links;
}

/// Rounding adds to each vertex a random spring, of the precision times its stiffness. That must be
/// weak beside its inertia, which is all that resists the smoothest motions. Newton's method then
/// converges as before, and to the same place, since the gradient is exact.
bool suits_single_precision(const Hessian& hessian, int cloth) {
  constexpr double allowed = 0.1;
  constexpr std::size_t every = 7;  // Triangles; a sample is enough.
  double stiffness = 0;
  for (std::size_t first = 0; first < hessian.triangles.size();
       first += every * element_hessian_size) {
    for (int row = 0; row < element_size; ++row) {
      if (row % vertex_size < 3) {
        stiffness += every * hessian.triangles[first + row * (row + 3) / 2];
      }
    }
  }
  double inertia = 0;
  for (const Mat3& own : std::span(hessian.vertices).first(cloth)) inertia += trace(own);
  return std::numeric_limits<float>::epsilon() * stiffness < allowed * inertia;
}

}  // namespace

Sparsity pattern_of(const Mesh& mesh, const std::vector<bool>& held) {
  Sparsity pattern{.stride = vertex_size};
  for (auto first = held.begin(); first != held.end(); first += vertex_size) {
    pattern.sizes.push_back(std::count(first, first + vertex_size, false) > 0 ? vertex_size : 0);
  }
  for (const Triangle& triangle : mesh.triangles) pattern.add_element(triangle, vertex_size);
  return pattern;
}

DirectSolver::DirectSolver(const Mesh& mesh, const std::vector<bool>& held, Dissection dissection)
    : mesh_(mesh),
      held_(held),
      corner_at_(mesh.positions.size()),
      pattern_(pattern_of(mesh, held)),
      dissection_(std::move(dissection)) {
  for (int corner = 0; corner < 3 * count(mesh.triangles); ++corner) {
    corner_at_[mesh.triangles[corner / 3][corner % 3]] = corner;
  }
}

DirectSolver::DirectSolver(const Mesh& mesh, const std::vector<bool>& held, Memory memory)
    : DirectSolver(mesh, held, Dissection()) {
  memory_ = std::move(memory);
  dissect_with_links();
}

void DirectSolver::dissect_with_links() {
  Sparsity pattern = pattern_of(mesh_, held_);
  for (const std::array<int, 2>& link : memory_.links) pattern.add_element(link, 3);
  dissection_ = dissect(pattern);
}

/// Makes the pattern that of the Hessian, and gathers all its values after the triangles'.
void DirectSolver::add_elements(Hessian& hessian) {
  const int cloth = count(mesh_.positions);
  pattern_.elements.resize(mesh_.triangles.size());
  pattern_.sizes.resize(cloth);
  pattern_.sizes.resize(hessian.vertices.size(), 3);
  for (int point = cloth; point < count(hessian.vertices); ++point) {
    hessian.couplings.push_back({{point, -1, -1, -1}, {1}, hessian.vertices[point]});
  }
  for (const Hessian::Coupling& coupling : hessian.couplings) {
    std::array<int, 4> nodes = coupling.vertices;
    pattern_.add_element({nodes.begin(), std::remove(nodes.begin(), nodes.end(), -1)}, 3);
  }
  for (const auto& [nodes, block] : hessian.blocks) {
    pattern_.add_element(std::array{nodes.second, nodes.first}, 3);
  }
  hessian.triangles.resize(pattern_.value_count());
  const std::span<double> values = hessian.triangles;
  auto element = pattern_.elements.end() - count(hessian.blocks);
  for (const auto& [nodes, block] : hessian.blocks) {
    const std::span<double> own = values.subspan(element->first_value, element->value_count());
    std::ranges::fill(own, 0);
    add_block(block, 3, 0, own);
    ++element;
  }
  const std::span added =
      std::span(pattern_.elements).subspan(mesh_.triangles.size(), hessian.couplings.size());
  parallel_for(count(added), 1024, [&](int index) {
    set_values(hessian.couplings[index], values.subspan(added[index].first_value));
  });
  parallel_for(cloth, 2048, [&](int vertex) {
    if (hessian.vertices[vertex] == Mat3{}) return;
    const int row = vertex_size * (corner_at_[vertex] % 3);
    add_block(hessian.vertices[vertex], row, row,
              values.subspan(pattern_.elements[corner_at_[vertex] / 3].first_value));
  });
}

void DirectSolver::plan(std::span<const Hessian::Coupling> couplings) {
  if (!std::exchange(tree_is_plain_, couplings.empty()) || !couplings.empty()) {
    tree_ = plan_elimination(pattern_, dissection_);
  }
  if (memory_.least_work == 0 || tree_.work() < memory_.least_work) {
    memory_.least_work = tree_.work();
  }
  memory_.wasted_work += tree_.work() - memory_.least_work;
  if (memory_.wasted_work < dissection_work * count(mesh_.positions)) return;
  memory_ = {.links = links_of(couplings, count(mesh_.positions))};
  dissect_with_links();
  tree_ = plan_elimination(pattern_, dissection_);
  memory_.least_work = tree_.work();
}

bool DirectSolver::set_matrix(Hessian& hessian) {
  const bool suits_single = suits_single_precision(hessian, count(mesh_.positions));
  add_elements(hessian);
  plan(hessian.couplings);
  for (int unknown = 0; unknown < count(held_); ++unknown) {
    if (held_[unknown]) hessian.diagonal[unknown] = INFINITY;
  }
  is_single_ = suits_single && single_.factorise(tree_, hessian.triangles, hessian.diagonal);
  if (!is_single_ && !double_.factorise(tree_, hessian.triangles, hessian.diagonal)) return false;
  rank_ones_.clear();
  for (const auto& [direction, stiffness] : hessian.rank_ones) {
    RankOne own{.direction = {direction.begin(), direction.end()}};
    own.response = solve(own.direction);
    own.weight = 1 / (1 / stiffness + dot(own.direction, own.response));
    rank_ones_.push_back(std::move(own));
  }
  return true;
}

std::vector<double> DirectSolver::solve(std::span<const double> right_side) {
  std::vector<double> solution = is_single_ ? single_.solve(right_side) : double_.solve(right_side);
  for (const auto& [direction, response, weight] : rank_ones_) {
    const double push = -weight * dot(direction, solution);
    solution = add_scaled(std::move(solution), push, response);
  }
  return solution;
}

}  // namespace muslin
