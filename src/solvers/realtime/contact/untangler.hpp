#pragma once

#include <span>
#include <vector>

#include "collision/broad_phase.hpp"
#include "solvers/realtime/contact/touches.hpp"

namespace muslin {

/// Finds where cloth has crossed something after all, and draws it back during the next drive.
class Untangler {
 public:
  /// Keeps a reference to the surfaces, whose points are the particles.
  explicit Untangler(const Surfaces& surfaces);

  /// Sets the crossings. The trees' boxes must hold the points.
  void inspect(const Trees& trees, std::span<const Float3> points);

  /// Makes remedies that part each crossing at that speed, and frees its points from the contacts
  /// that would hold them on the wrong side.
  void plan(std::span<const Float3> points, float speed, std::span<Exemption> exemptions);

  [[nodiscard]] std::span<const Touch> remedies() const { return remedies_; }

  std::vector<EdgeAndFace> crossings;

 private:
  [[nodiscard]] Vec3 way_out(const EdgeAndFace& crossing, std::span<const Float3> points) const;

  const Surfaces& surfaces_;
  std::vector<std::vector<int>> triangles_at_;   // By point, once they are needed.
  std::vector<std::vector<EdgeAndFace>> found_;  // By run of clusters.
  std::vector<Touch> remedies_;
};

}  // namespace muslin
