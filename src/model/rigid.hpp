#pragma once

#include <span>
#include <vector>

#include "collision/surfaces.hpp"
#include "geometry/motion.hpp"

namespace muslin {

/// A collider that forces move. A body has a mass and no motion of its own. A jaw has no mass: it
/// lags behind its motion, without turning, where it would have to press harder than its force.
/// Friction does not move a jaw, since the guides of a real one bear that.
struct Rigid {
  [[nodiscard]] bool is_jaw() const { return force > 0; }

  /// Its force, or its weight on Earth, N.
  [[nodiscard]] double usual_load() const { return force + mass * standard_gravity; }

  int collider = 0;
  double force = 0;   ///< Of a jaw, N.
  double mass = 0;    ///< Of a body, kg.
  Mat3 inertia{};     ///< Of a body as it starts, about its centre, kg*m2.
  Vec3 centre;        ///< Of its mass, as it starts.
  double radius = 0;  ///< Of the ball around that which holds it, m.
};

/// How fast a jaw makes up a lag, m/s: as an electric gripper closes at its best.
inline constexpr double jaw_speed = 0.5;

/// rad/s. A needle that spins faster turns too far between two looks at its touches.
inline constexpr double fastest_spin = 1000;

/// How far a rigid is from where the collider would be without forces, and how that changes.
struct RigidState {
  Vec3 shift;              ///< Of its centre, m.
  Mat3 turn = scaling(1);  ///< About its centre.
  Vec3 velocity;           ///< m/s
  Vec3 spin;               ///< rad/s
};

inline Affine displacement(const Rigid& rigid, const RigidState& state) {
  return {state.turn, rigid.centre + state.shift - state.turn * rigid.centre};
}

/// Of a body, as it is turned, kg*m2.
inline Mat3 inertia_at(const Rigid& body, const Mat3& turn) {
  return turn * body.inertia * transposed(turn);
}

/// A bound on that of any of its points, m/s.
inline double top_speed(const Rigid& rigid, const RigidState& state) {
  return norm(state.velocity) + rigid.radius * norm(state.spin);
}

/// Where it would be after that time, at its velocity and its spin.
RigidState coasted(RigidState state, double seconds);

/// The same for a body that tumbles: it keeps its angular momentum, so its spin changes.
RigidState tumbled(const Rigid& rigid, const RigidState& state, double seconds);

/// Takes the points of all colliders from their own motions to where the rigids are.
void displace(const Surfaces& surfaces, std::span<const Rigid> rigids,
              std::span<const RigidState> states, std::span<Vec3> collider_points);

/// By collider: its index among the rigids, or -1.
std::vector<int> rigids_by_collider(const Surfaces& surfaces, std::span<const Rigid> rigids);

}  // namespace muslin
