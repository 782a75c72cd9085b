#pragma once

#include <memory>
#include <span>
#include <vector>

#include "collision/contact.hpp"
#include "linalg/cholesky.hpp"
#include "model/model.hpp"

namespace muslin {

/// A mesh's triangles, with what is held left out. It does not depend on the fabric.
Pattern pattern_of(const Mesh& mesh, const std::vector<bool>& held);
inline Pattern pattern_of(const Model& model) { return pattern_of(model.mesh, model.held); }

/// Adds what lies in the lower triangle of a block whose first entry is at that row and column.
void add_block(const Mat3& block, int row, int column, std::span<double> values);

/// Newton's equations for a cloth with contacts.
///
/// A contact with a collider fits in the block of one triangle. One within cloth joins two, and
/// needs a place of its own in the plan of elimination. Planning is dear, so the joins that came
/// since the last plan are left to conjugate gradients.
class LinearSystem {
 public:
  /// Keeps references. The plan is the dissection of the mesh's pattern.
  LinearSystem(const Mesh& mesh, const std::vector<bool>& held, const EliminationTree& plan);

  /// Plans for the contacts within cloth.
  void plan_for(std::span<const Contact> contacts, std::span<const Vec3> points);

  /// Whether conjugate gradients have cost more than a new plan would.
  [[nodiscard]] bool plan_is_stale() const;

  /// The matrix is the sum of the triangles' blocks, which are changed, a diagonal, a block for
  /// each vertex (or none), and the contacts'. False if it is not positive definite.
  [[nodiscard]] bool factorise(std::vector<double>& triangle_blocks,
                               std::span<const double> diagonal,
                               std::span<const Mat3> vertex_blocks,
                               std::span<const Contact> contacts,
                               std::span<const ContactResponse> responses);

  [[nodiscard]] std::vector<double> solve(std::vector<double> right_side);

  /// Leaves out the unplanned joins.
  [[nodiscard]] std::vector<double> solve_roughly(std::span<const double> right_side) {
    return cholesky_->solve(right_side);
  }

 private:
  struct Join {
    Contact contact;
    Mat3 hessian;
  };

  [[nodiscard]] bool is_within_cloth(const Contact& contact) const;
  void add_to_triangle(int triangle, std::array<int, 2> vertices, const Mat3& block,
                       std::span<double> values) const;
  void add_contact(const Contact& contact, const Mat3& hessian, std::span<double> values);
  void add_joins(std::span<const double> vector, std::span<double> product) const;

  const Mesh& mesh_;
  const std::vector<bool>& held_;
  const EliminationTree& plain_plan_;
  std::vector<int> triangle_at_;  // By vertex.
  EliminationTree contact_plan_;
  std::vector<Pair> planned_;  // In order.
  std::unique_ptr<Cholesky> cholesky_;
  std::vector<Join> unplanned_;
  int iterations_since_plan_ = 0;
};

}  // namespace muslin
