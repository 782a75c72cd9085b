#pragma once

#include <Eigen/SparseCore>
#include <chrono>
#include <vector>

#include "solvers/accurate/newton.hpp"
#include "solvers/accurate/statics.hpp"

namespace muslin {

double seconds_for(const auto& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Sets those of the shell's energy.
inline void differentiate(const StaticModel& model, const Pose& pose, Derivatives& derivatives) {
  Shell::Linearisation linear;
  derivatives.reset(model.mesh, pose);
  model.shell.differentiate(pose, model.shell.strains(pose), 0, derivatives, linear);
}

/// The lower triangle of a model's Hessian as a general sparse solver takes it. Held unknowns get
/// a row of the identity. Its pattern is found once.
class AssembledHessian {
 public:
  explicit AssembledHessian(const StaticModel& model)
      : model_(model), inertia_(inertia_of(model)), matrix_(count(model.held), count(model.held)) {
    std::vector<Eigen::Triplet<double>> entries;
    for_each_entry([&](int row, int column) { entries.emplace_back(row, column); });
    for (int i = 0; i < count(model.held); ++i) entries.emplace_back(i, i);
    matrix_.setFromTriplets(entries.begin(), entries.end());
    for_each_entry([&](int row, int column) { slots_.push_back(&matrix_.coeffRef(row, column)); });
  }

  /// The elements' sum plus `rate` times the inertia.
  const Eigen::SparseMatrix<double>& assemble(const std::vector<double>& values, double rate) {
    matrix_.coeffs().setZero();
    for (std::size_t i = 0; i < values.size(); ++i) *slots_[i] += values[i];
    for (int i = 0; i < count(model_.held); ++i) {
      double& entry = matrix_.coeffRef(i, i);
      entry = model_.held[i] ? 1 : entry + rate * inertia_[i];
    }
    return matrix_;
  }

 private:
  /// What belongs to a held unknown goes to its diagonal, which is overwritten.
  void for_each_entry(const auto& visit) const {
    for (const Triangle& triangle : model_.mesh.triangles) {
      const auto unknowns = unknowns_of(triangle);
      for (int i = 0; i < element_size; ++i) {
        for (int j = 0; j <= i; ++j) {
          const auto [column, row] = std::minmax(unknowns[i], unknowns[j]);
          visit(model_.held[column] ? column : row,
                model_.held[row] && !model_.held[column] ? row : column);
        }
      }
    }
  }

  const StaticModel& model_;
  std::vector<double> inertia_;
  Eigen::SparseMatrix<double> matrix_;
  std::vector<double*> slots_;
};

}  // namespace muslin
