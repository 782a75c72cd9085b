#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/forcing.hpp"

namespace muslin {

/// Where all that holds or moves the cloth is at one time, by its own motion.
struct Anchors {
  /// At that share of the forcing's frame. The holds are those that last to its end.
  void set(const Forcing& forcing, double share, std::span<const RigidState> rigids);

  std::vector<Vec3> colliders;
  std::vector<Hold> holds;
};

/// Whether nothing real could go that way in so many seconds, as at a teleport or a cut.
bool is_jump(Vec3 from, Vec3 to, double seconds);

/// The rigid motion by which the cloth's hosts jump in a frame, if all of them do. They are its
/// pins, or without any the colliders that it lies on, other than the ground.
std::optional<Affine> jump_between(const Anchors& from, const Anchors& to, const Model& model,
                                   std::span<const Vec3> cloth, double seconds);

/// The rigid motion that takes some points nearest to others (Kabsch 1976). Where they leave its
/// turn open, as a rail does, it keeps `up` upright.
Affine fitted_motion(std::span<const Vec3> from, std::span<const Vec3> to, Vec3 up);

}  // namespace muslin
