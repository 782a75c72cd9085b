#pragma once

#include <span>
#include <vector>

#include "collision/surfaces.hpp"
#include "model/rigid.hpp"
#include "solvers/realtime/contact/touches.hpp"

namespace muslin {

/// The colliders that vertices can be kept out of by a formula: planes, and spheres and capsules
/// that are large beside the cloth's triangles.
class Solids {
 public:
  /// Keeps a reference to the surfaces, whose points are the particles.
  explicit Solids(const Surfaces& surfaces);

  /// By body.
  [[nodiscard]] const std::vector<bool>& bodies() const { return is_solid_; }

  [[nodiscard]] bool is_empty() const { return tracks_.empty(); }

  /// The colliders go straight from one set of points to the other.
  void begin(const std::array<std::span<const Vec3>, 2>& colliders, Vec3 origin, double duration);

  /// From that time on, a body of the surfaces is displaced so from its own motion. It moves as the
  /// state says, about that centre.
  void displace(int body, const Affine& displacement, Vec3 centre, const RigidState& state,
                double time);

  /// Appends the solids that a vertex may come within `reach` of, on a straight path from that time
  /// to the drive's end. The vertex is the first point, and the others are one of the solid's.
  /// Given a list by point, it looks only at those whose point is `wanted` there.
  void keep_near(int vertex, const Paths& paths, float time, float reach,
                 std::span<const char> wanted, std::vector<Candidate>& kept) const;

  void find_touches(std::span<Candidate> candidates, const Paths& paths, Round round,
                    Touches& touches) const;

 private:
  struct Course {
    std::array<Vec3, 2> ends;  // A track's local points, at the drive's start.
    std::array<Vec3, 2> velocities;
    Vec3 spin;  // rad/s
  };

  struct Track : Course {
    Triangle corners{};         // Among the colliders' points; they carry the others.
    std::array<Vec3, 2> local;  // A capsule's ends; a plane's point, and the tip of its normal.
    double radius = 0;          // 0 for a plane.
    Course own;                 // Without a displacement.
  };

  struct Nearest {
    double gap = 0;
    Vec3 normal;
    Vec3 velocity;  // Of the surface there.
  };

  void add(const Triangle& triangle, std::array<Vec3, 2> ends, double radius);
  [[nodiscard]] Nearest nearest(const Track& track, int vertex, Vec3 place, double time) const;

  const Surfaces& surfaces_;
  std::vector<bool> is_solid_;
  std::vector<int> tracks_of_;  // By body.
  std::vector<Track> tracks_;
  std::vector<float> spans_;  // By vertex: its triangles sag by this over a radius, m2.
  double duration_ = 1;
};

}  // namespace muslin
