#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "base/serialise.hpp"
#include "collision/solid.hpp"
#include "model/forcing.hpp"

namespace muslin {

/// A place where two colliders touch or soon may, at least one of which is a rigid. During a
/// passage its gap is taken as linear in the rigids' shifts and turns.
struct SolidTouch {
  [[nodiscard]] auto key() const { return std::tie(colliders, probe); }

  std::array<int, 2> colliders{};
  int probe = 0;                ///< Of the first.
  std::array<int, 2> rigids{};  ///< -1 for a collider that is none.
  Vec3 place;
  std::array<Vec3, 2> arms;  ///< From the rigids' centres, m.
  Vec3 normal;               ///< From the second to the first.
  double gap = 0;            ///< At the passage's start, m.
  double overlap = 0;  ///< That it truly has then, m. The gap is only linear, so it errs in a turn.
  double end_gap = 0;  ///< If the passage goes as expected, m.
  Vec3 carried;        ///< The velocity of the first against the second by their own motions, m/s.
  double friction = 0;
  /// With which cloth between the two springs back, N. It damps them in proportion.
  double cushion = 0;
  Vec3 force;  ///< On the first, with friction, N.
  Vec3 slip;   ///< How far friction was already sheared when the passage began, m.
};

/// What outlasts a passage.
auto fields_of(Is<SolidTouch> auto& a) {
  return std::tie(a.colliders, a.probe, a.place, a.force, a.slip);
}

/// How fast solids that overlap are parted, m/s. They then hop by half a millimetre at most.
inline constexpr double parting_speed = 0.1;

/// A short while, as it is expected to go.
struct SolidPassage {
  std::array<std::span<const Vec3>, 2> colliders;  ///< Two sets of their points, without forces.
  std::array<double, 2> shares{0, 1};  ///< Of the way between those, at which it starts and ends.
  std::array<std::span<const RigidState>, 2> rigids;  ///< At its start and its end.
  double duration = 0;                                ///< s
};

/// Finds where rigids meet other colliders. A jaw ignores any that it starts in, such as its hand.
class SolidSearch {
 public:
  /// Keeps references.
  SolidSearch(const Surfaces& surfaces, std::span<const Rigid> rigids);

  /// Replaces the touches, which are in order of their keys. One that lasts keeps its force and its
  /// slip.
  void find(const SolidPassage& passage, std::vector<SolidTouch>& touches);

  /// Learns which colliders a program has begun to deform.
  void note_deforming(const Forcing& forcing) {
    for (int i = 0; i < count(parts_); ++i) {
      parts_[i].deforms = parts_[i].deforms || forcing.deforms(surfaces_.cloths + i);
    }
  }

 private:
  struct Part {
    std::span<const Triangle> triangles;
    Triangle largest{};  // Among the colliders' points; it tells how the whole has moved.
    double friction = 0;
    bool deforms = false;
    std::optional<Solid> solid;
  };

  /// One of two colliders that may meet.
  struct Side {
    int collider = 0;
    const Solid* solid = nullptr;
    std::array<Affine, 2> own;    // Takes the solid to where its own motion has it, at both ends.
    std::array<Affine, 2> whole;  // The same with its displacement.
  };

  [[nodiscard]] Side side_of(const SolidPassage& passage, int collider) const;
  void complete(const SolidPassage& passage, Side& side) const;
  void meet(const SolidPassage& passage, int rigid, int collider);
  void meet_deforming(const SolidPassage& passage, const Side& first, int collider);
  void feel(const SolidPassage& passage, const Side& first, const Side& second);
  void add(const SolidPassage& passage, const Side& first, const Side& second, SolidTouch touch,
           double share);

  const Surfaces& surfaces_;
  std::span<const Rigid> rigids_;
  std::vector<int> rigid_of_;              // By collider.
  std::vector<Part> parts_;                // By collider.
  std::vector<std::array<int, 2>> pairs_;  // A rigid, and a collider that it can meet.
  std::vector<SolidTouch> found_;
};

}  // namespace muslin
