#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "linalg/cholesky.hpp"
#include "solvers/accurate/linear_solver.hpp"

namespace muslin {

/// A mesh's triangles, with what is held left out. It does not depend on the fabric.
Pattern pattern_of(const Mesh& mesh, const std::vector<bool>& held);

/// Solves by a sparse Cholesky factorisation.
///
/// A contact with a collider fits in the block of one triangle. One within cloth couples two, and
/// needs a place of its own in the plan of elimination. Planning is dear, so the couplings that
/// came since the last plan are left to conjugate gradients, with the factor as their
/// preconditioner. Parts of rank one would fill the factor, so the formula of Sherman and Morrison
/// adds them.
class DirectSolver : public LinearSolver {
 public:
  /// Keeps references. The plan is the dissection of the mesh's pattern.
  DirectSolver(const Mesh& mesh, const std::vector<bool>& held, const EliminationTree& plan);

  /// Plans for the pairs that lie within cloth, of some contacts or couplings.
  void plan_for(const auto& contacts, std::span<const Vec3> positions) {
    std::vector<Pair> pairs;
    for (const auto& contact : contacts) {
      if (is_within_cloth(contact.pair)) pairs.push_back(contact.pair);
    }
    plan(std::move(pairs), positions);
  }

  [[nodiscard]] bool set_matrix(Hessian& hessian, std::span<const Vec3> positions) override;
  [[nodiscard]] std::vector<double> solve(std::vector<double> right_side) override;

  /// Leaves out the unplanned couplings.
  [[nodiscard]] std::vector<double> solve_roughly(std::span<const double> right_side) override {
    return with_rank_ones(cholesky_->solve(right_side));
  }

 private:
  struct RankOne {
    std::vector<double> direction;
    std::vector<double> response;  // To that as a force, with the earlier ones.
    double weight = 0;
  };

  [[nodiscard]] bool is_within_cloth(const Pair& pair) const;
  void plan(std::vector<Pair> pairs, std::span<const Vec3> positions);
  void add_to_triangle(int triangle, std::array<int, 2> vertices, const Mat3& block,
                       std::span<double> values) const;
  void add_coupling(const Hessian::Coupling& coupling, std::span<double> values);
  void add_unplanned(std::span<const double> vector, std::span<double> product) const;
  [[nodiscard]] std::vector<double> conjugate_gradients(std::vector<double> right_side);
  [[nodiscard]] std::vector<double> with_rank_ones(std::vector<double> solution) const;

  const Mesh& mesh_;
  const std::vector<bool>& held_;
  const EliminationTree& plain_plan_;
  std::vector<int> triangle_at_;  // By vertex.
  EliminationTree contact_plan_;
  std::vector<Pair> planned_;  // In order.
  std::unique_ptr<Cholesky> cholesky_;
  std::vector<Hessian::Coupling> unplanned_;
  std::vector<RankOne> rank_ones_;
  int iterations_since_plan_ = 0;
};

}  // namespace muslin
