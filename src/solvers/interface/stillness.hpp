#pragma once

#include <cstdint>
#include <span>

#include "base/serialise.hpp"
#include "model/forcing.hpp"
#include "model/state.hpp"

namespace muslin {

/// Tells when cloth has come to rest, so that steps can be left out until something changes.
struct Stillness {
  /// After a step that ended in that state, under what has that fingerprint.
  void note(const Model& model, const State& state, double step, std::uint64_t own_fingerprint);

  std::uint64_t fingerprint = 0;  ///< Of what acted on the cloth in the last step.
  double watched = 0;            ///< The time for which that has not changed and cloth was slow, s.
  double top_speed = 0;          ///< In this while of watching, m/s.
  double earlier_top_speed = 0;  ///< In the one before; 0 if there was none.
  bool asleep = false;
};

auto fields_of(Is<Stillness> auto& a) {
  return std::tie(a.fingerprint, a.watched, a.top_speed, a.earlier_top_speed, a.asleep);
}

/// Of all that acts on the cloth from outside, in a step that ends at that time.
std::uint64_t fingerprint_of(const Forcing& forcing, double time, std::span<const Vec3> colliders,
                             std::span<const Hold> holds);

}  // namespace muslin
