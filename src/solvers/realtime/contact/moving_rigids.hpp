#pragma once

#include <span>
#include <vector>

#include "physics/impulses.hpp"
#include "solvers/interface/frame_report.hpp"
#include "solvers/realtime/contact/clamps.hpp"
#include "solvers/realtime/drive.hpp"

namespace muslin {

/// Moves the rigids in each of the cloth's steps. They take the forces of its touches, and meet
/// other colliders by impulses.
class MovingRigids {
 public:
  /// Keeps references. The surfaces' points are the particles.
  MovingRigids(const Surfaces& surfaces, std::span<const Rigid> rigids);

  /// The particles are counted from that origin.
  void begin(const Drive& drive, Vec3 origin, float step);

  /// Takes their points and their solids from their own motions, at that time in the drive.
  void place(float time, Particles& particles, Solids& solids) const;

  /// After the round's touches have been weighed. Softens those that a light rigid could not bear.
  void begin_round(Round round, const RoundTouches& cloth, const Particles& particles);

  /// After the first forces of a round are found. The cloth in a clamp is allowed more ballast.
  void find_clamps(const RoundTouches& cloth, const Particles& particles, Ballast& ballast);

  /// By the forces that the touches have now, which then learn the new velocities. Adds the
  /// impulses between colliders, if there is room for them.
  void take_step(const RoundTouches& cloth, ContactForces& impulses);

  void end_round(const Particles& particles, Ballast& ballast);

  [[nodiscard]] bool is_empty() const { return rigids_.empty(); }

  /// By point of the surfaces: its rigid, or -1.
  [[nodiscard]] std::span<const int> rigids_at() const { return rigids_at_; }

  SolidSearch search;
  std::vector<RigidState> states;
  std::vector<SolidTouch> touches;  ///< During a round, the clamps follow.

 private:
  /// Ballast that a body has lent to a particle for a round.
  struct Loan {
    int rigid = 0;
    int particle = 0;
    double mass = 0;
    Vec3 arm;
    Float3 velocity;  // The particle's, as the round began.
  };

  /// The sums of a rigid's forces in the steps of a round, N.
  struct Shares {
    double cloth = 0;
    double clamps = 0;
  };

  [[nodiscard]] Vec3 arm_to(int rigid, Float3 place) const;
  [[nodiscard]] double reach_of(const Burden& burden) const;
  void list_burdens(const RoundTouches& cloth, const Particles& particles);
  void soften(const RoundTouches& cloth);
  void add_clamp(const Clamp& clamp);
  void lend_ballast(int rigid, const Particles& particles, const Ballast& ballast);

  const Surfaces& surfaces_;
  std::span<const Rigid> rigids_;
  std::vector<int> rigids_at_;
  ClampFinder clamps_;
  std::vector<Mover> movers_;
  std::vector<RigidState> ends_;  // As a round is expected to leave them.
  std::vector<Burden> burdens_;   // In order of their rigids.
  std::size_t true_touches_ = 0;
  std::vector<const Burden*> clamped_;  // By clamp.
  std::vector<Loan> loans_;
  bool is_held_ = false;  // The cloth has a pin, or touches a collider that is no rigid.
  std::vector<std::array<int, 2>> in_clamps_;  // A particle, and a rigid that presses on it.
  std::vector<Shares> shares_;                 // By rigid.

  // Of the drive.
  std::array<std::span<const Vec3>, 2> colliders_;
  Vec3 gravity_;
  Vec3 origin_;
  double duration_ = 0;
  double step_ = 0;
  double kept_ = 1;  // Of a body's velocity, in a step.
};

}  // namespace muslin
