#pragma once

#include <span>
#include <vector>

#include "physics/shell/cut.hpp"
#include "physics/shell/rest_shape.hpp"

namespace muslin {

/// The weft, warp and shear strain of each triangle, by batch.
using Strains = std::vector<Lanes3>;

/// a + factor * b.
Strains add_scaled(Strains a, double factor, const Strains& b);

struct ShellDerivatives {
  std::vector<double> gradient;  ///< By a change of pose.
  std::vector<double> hessians;  ///< Each triangle's lower triangle, in the order of unknowns_of().
  std::vector<double> element_gradients;
  std::vector<LinearStrains> strains;
};

/// Where a triangle's unknowns lie in a change of pose.
std::array<int, element_size> unknowns_of(const Triangle& triangle);

/// The energy of a fabric cut to a mesh: stretch, shear and bending. It includes the work against
/// friction between yarns, on a straight way from rest or from the start of a step.
class Shell {
 public:
  /// The mesh is the shape at rest. Throws Error if a triangle has no area.
  Shell(const Mesh& mesh, const Cut& cut);
  Shell(const Mesh& mesh, const Fabric& fabric) : Shell(mesh, whole_cut(mesh, fabric)) {}

  /// Gives the triangles other corners, at the same places at rest.
  void reconnect(std::span<const Triangle> triangles);

  /// The shell for one step of that length from the pose, with its bending viscosity. `frictions`
  /// are those in which the last step ended; none, before the first.
  [[nodiscard]] Shell for_step(const Pose& pose, std::span<const double> frictions,
                               double step) const;

  /// The friction in each spring of each triangle. Empty for a linear shell.
  [[nodiscard]] std::vector<double> frictions(const Pose& pose) const;

  /// In J. Not a number where an edge has collapsed.
  [[nodiscard]] double energy(const Pose& pose) const;

  [[nodiscard]] Strains strains(const Pose& pose) const;

  /// The gradient is exact. The Hessian takes its membrane stress from `assumed`, and leaves out
  /// the fraction `regularisation` of the compression in it, and of other terms that can be
  /// negative: from 1 on it is positive semidefinite. It is
  /// exact for the pose's own strains and no regularisation.
  void differentiate(const Pose& pose, const Strains& assumed, double regularisation,
                     ShellDerivatives& out) const;

  /// The strains after a change of pose, to first order.
  [[nodiscard]] Strains predict(const ShellDerivatives& derivatives,
                                std::span<const double> change) const;

  /// The forces with which the membrane would resist these further strains, to first order.
  [[nodiscard]] std::vector<double> forces(const ShellDerivatives& derivatives,
                                           const Strains& strains) const;

 private:
  Shell(int triangle_count, Elements elements);

  [[nodiscard]] const SpringBatch* springs_of(int batch) const {
    return springs_.empty() ? nullptr : &springs_[batch];
  }

  int triangle_count_;
  std::vector<ElementBatch> batches_;
  std::vector<SpringBatch> springs_;
};

}  // namespace muslin
