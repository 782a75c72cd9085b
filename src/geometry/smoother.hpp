#pragma once

#include <span>
#include <vector>

#include "muslin/mesh.hpp"

namespace muslin {

/// Blurs values over a mesh by diffusion. A border is blurred along itself, and its corners stay.
/// The weights are mean value coordinates (Floater 2003), so a flat sheet stays as it is.
class Smoother {
 public:
  /// The widths are the blur's standard deviations, by vertex. With too few passes it is narrower.
  Smoother(const Mesh& mesh, std::span<const double> widths, int most_passes);

  [[nodiscard]] std::vector<Vec3> operator()(std::vector<Vec3> values) const;

 private:
  struct Link {
    int vertex = 0;
    double weight = 0;
  };

  static std::vector<std::vector<Link>> links_of(const Mesh& mesh, std::span<const double> widths);

  std::vector<Link> links_;
  std::vector<int> firsts_{0};  // Of those, by vertex, and then their end.
  int passes_ = 0;
};

/// The mesh's positions without the ribs, pleats and wrinkles that are too fine for that spacing.
/// Broader forms keep their size.
std::vector<Vec3> faired(const Mesh& mesh, double spacing);

}  // namespace muslin
