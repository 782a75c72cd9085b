#pragma once

#include <span>
#include <vector>

#include "collision/surfaces.hpp"
#include "solvers/realtime/contact/impulses.hpp"

namespace muslin {

/// The colliders that vertices can be kept out of by a formula: planes, and spheres and capsules
/// that are large beside the cloth's triangles.
class Solids {
 public:
  /// The surfaces' points are the particles.
  explicit Solids(const Surfaces& surfaces);

  /// By body.
  [[nodiscard]] const std::vector<bool>& bodies() const { return is_solid_; }

  /// The colliders go straight from one set of points to the other.
  void begin_frame(std::span<const Vec3> from, std::span<const Vec3> to, double duration);

  /// One pass of impulses, for a step that ends at that time from the frame's start.
  void resolve(double time, Impact impact, Particles& particles) const;

  /// Whether a vertex is inside one at the frame's end.
  [[nodiscard]] bool hold_cloth(const Particles& particles) const;

 private:
  struct Track {
    Triangle corners{};         // Among the colliders' points; they carry the others.
    std::array<Vec3, 2> local;  // A capsule's ends; a plane's point, and the tip of its normal.
    std::array<std::array<Vec3, 2>, 2> places;  // Of these, at the frame's start and end.
    Solid solid;
  };

  void add(const Surfaces& surfaces, const Triangle& triangle, std::array<Vec3, 2> ends,
           double radius);
  [[nodiscard]] Solid at(const Track& track, double time) const;

  std::vector<bool> is_solid_;
  std::vector<Track> tracks_;
  Clearances clearances_;
  double duration_ = 1;
};

}  // namespace muslin
