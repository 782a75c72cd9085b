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
  Untangler(const Surfaces& surfaces, int shares);

  /// Sets the crossings, of the suspect shares and those whose turn it is. The trees' boxes must
  /// hold the points.
  void inspect(const Trees& trees, std::span<const Float3> points, int turn);
  static constexpr int turns = 6;

  /// Makes remedies that part each crossing at that speed, and frees its points from the contacts
  /// that would hold them on the wrong side.
  void plan(std::span<const Float3> points, float speed, std::span<Exemption> exemptions);

  [[nodiscard]] std::span<const Touch> remedies() const { return remedies_; }

  std::vector<EdgeAndFace> crossings;
  std::vector<char> suspects;  ///< By share: it has been crossed, or a gap in it has nearly closed.

 private:
  [[nodiscard]] Vec3 way_out(const EdgeAndFace& crossing, std::span<const Float3> points) const;

  const Surfaces& surfaces_;
  std::vector<std::vector<int>> triangles_at_;   // By point, once they are needed.
  std::vector<std::vector<EdgeAndFace>> found_;  // By share.
  std::vector<Touch> remedies_;
};

}  // namespace muslin
