#pragma once

#include <span>
#include <vector>

#include "collision/broad_phase.hpp"
#include "geometry/distance.hpp"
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

  /// Makes a drive's remedies for the crossings, and frees their points from the contacts that
  /// would hold them on the wrong side.
  void plan(std::span<const Float3> points, float spacing, std::span<Exemption> exemptions);

  /// For a round that starts at those points.
  void add_remedies(std::span<const Float3> points, Touches& touches) const;

  std::vector<EdgeAndFace> crossings;
  std::vector<char> suspects;  ///< By share: it has been crossed, or a gap in it has nearly closed.
  std::vector<int> ages;       ///< By particle: the drives for which it has been in a crossing.

 private:
  /// A spring that moves the two sides of a crossing by a distance, from the height where they
  /// start.
  struct Remedy {
    Touch touch;
    float start = 0;
    float distance = 0;
  };

  void age_points();
  [[nodiscard]] Vec3 way_out(const EdgeAndFace& crossing, std::span<const Float3> points) const;
  [[nodiscard]] std::optional<Vec3> way_back(const EdgeAndFace& crossing, const Piercing& hit,
                                             std::span<const Float3> points) const;

  const Surfaces& surfaces_;
  std::vector<std::vector<int>> triangles_at_;   // By point, once they are needed.
  std::vector<std::vector<EdgeAndFace>> found_;  // By share.
  std::vector<Remedy> remedies_;
  std::vector<int> scratch_;
};

}  // namespace muslin
