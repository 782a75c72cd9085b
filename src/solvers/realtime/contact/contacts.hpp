#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/contact/guards.hpp"
#include "solvers/realtime/contact/moving_rigids.hpp"
#include "solvers/realtime/contact/pinches.hpp"
#include "solvers/realtime/contact/squeeze_list.hpp"
#include "solvers/realtime/contact/untangler.hpp"
#include "solvers/realtime/drive.hpp"
#include "solvers/realtime/hierarchy/hierarchy.hpp"

namespace muslin {

/// What contact carries from one drive to the next.
struct ContactMemory {
  CandidateLists touching;
  std::vector<MovingColliders::Dent> dents;
  std::vector<Ballast::Masses> ballast;
  std::vector<EdgeAndFace> crossings;
  std::vector<char> suspects;
  std::vector<int> ages;
  int turn = 0;
  std::vector<SolidTouch> solid_touches;
};

/// Keeps cloth from itself and from the colliders. A drive is divided into rounds, in each of which
/// the same pairs touch.
class Contacts {
 public:
  /// The surfaces' points are the particles. Keeps a reference to the rigids.
  Contacts(Surfaces surfaces, std::span<const Rigid> rigids, std::span<const float> masses,
           float restitution);
  Contacts(const Contacts&) = delete;
  Contacts& operator=(const Contacts&) = delete;

  /// The cloth's points must be up to date here, and in the next two.
  void begin_drive(const Drive& drive, Vec3 origin, float step, Particles& particles);
  void begin_round(Round round, Particles& particles, Hierarchy& hierarchy);
  void end_drive(float duration, Particles& particles);

  /// By particle.
  void begin_period(std::span<const Tautness> threads);

  /// Finds the forces of a step, for add_forces(), and moves the rigids by them.
  void press(const Particles& particles, float step);
  void add_forces(Run run, std::span<Float3> forces) const;

  /// Returns whether particles have got ballast, which they must take on before the next round.
  bool end_round(Round round, Particles& particles);
  void end_period() { ballast_.shed(squeezes_.all()); }
  [[nodiscard]] float ballast(int particle) const { return ballast_.masses[particle].all; }

  [[nodiscard]] std::span<const EdgeAndFace> crossings() const { return untangler_.crossings; }

  /// In this drive, by particle, N*s; empty unless the drive asked for them.
  [[nodiscard]] const ContactForces& impulses() const { return impulses_; }

  /// Their states are to be set before a drive, and read after it.
  [[nodiscard]] MovingRigids& rigids() { return rigids_; }

  /// Turns the directions that it remembers.
  void turn(const Mat3& rotation);

  [[nodiscard]] ContactMemory memory() const;
  void remember(ContactMemory memory);

 private:
  void for_each_entry(Run run, const auto& visit) const;
  void weigh(const Particles& particles, Hierarchy& hierarchy);

  void place_colliders(float time, Particles& particles);
  void add_impulses(float step, const Particles& particles);
  [[nodiscard]] RoundTouches round_touches() { return {pairs_.shares(), deliveries_, busy_}; }

  Surfaces surfaces_;
  float restitution_;
  Solids solids_;
  MovingRigids rigids_;
  PairList pairs_;
  MovingColliders colliders_;
  PinchFinder pinches_;
  Parting parting_;
  Guards guards_;
  Untangler untangler_;
  int turn_ = 0;  // Of its inspections.
  std::vector<Exemption> exemptions_;
  std::vector<Delivery> deliveries_;  // By share.
  std::vector<int> busy_;             // The shares that have touches.
  SqueezeList squeezes_;
  std::vector<Float3> mobilities_;  // By point.
  Ballast ballast_;
  ContactForces impulses_;
  Vec3 origin_;
  bool is_first_step_ = false;  // Of a round.
};

}  // namespace muslin
