// A law that is not linear, in four lanes. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_SHELL_SPRING_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_SHELL_SPRING_INL_HPP
#undef MUSLIN_SHELL_SPRING_INL_HPP
#else
#define MUSLIN_SHELL_SPRING_INL_HPP
#endif

#include <algorithm>

#include "base/wide-inl.hpp"

#include "physics/shell/springs.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// An energy and its first two derivatives by a strain, over the stiffness at rest.
struct Resistance {
  Wide energy;
  Wide force;
  Wide slope;
};

HWY_INLINE Resistance linear_resistance(Wide strain) { return {0.5 * strain * strain, strain, 1}; }

HWY_INLINE Resistance elastic_resistance(const LawLanes& law, Wide strain) {
  const Wide size = abs(strain);
  Resistance total = linear_resistance(size);
  for (const LawLanes::Hinge& hinge : law.hinges) {
    const Wide beyond = max(size - hinge.from, 0);
    const Wide force = hinge.stiffening * beyond;
    total.energy += 0.5 * force * beyond;
    total.force += force;
    total.slope += if_positive(beyond, hinge.stiffening, 0);
  }
  const Wide scale = if_positive(-strain, law.compression, 1);
  return {scale * total.energy, if_positive(strain, scale, -scale) * total.force,
          scale * total.slope};
}

HWY_INLINE Resistance friction_resistance(const Friction& friction, Wide strain,
                                          double regularisation) {
  const Wide held = friction.grip * strain - friction.slid;
  const Wide force = min(max(held, friction.low), friction.high);
  // Friction that slides has no slope. A cautious step takes its secant, which cannot overshoot.
  const Wide sliding = std::min(regularisation, 1.0) * force / held;
  const Wide holding = if_positive(Wide(friction.high) - friction.low, 1, 0);
  return {force * (held - 0.5 * force) / friction.grip, force,
          friction.grip * if_positive(abs(held - force), sliding, holding)};
}

/// Of one of a triangle's springs.
HWY_INLINE Resistance resistance(const SpringBatch& springs, int spring, Wide strain,
                                 double regularisation = 0) {
  const Resistance elastic = elastic_resistance((*springs.laws)[mode_of_spring(spring)], strain);
  const Resistance friction =
      friction_resistance(springs.frictions[spring], strain, regularisation);
  return {elastic.energy + friction.energy, elastic.force + friction.force,
          elastic.slope + friction.slope};
}

/// For a step that starts at this strain and with this force of friction. The limits and the grip
/// are those of the start, so that the step has an energy.
HWY_INLINE Friction friction_from(const LawLanes& law, Wide strain, Wide force) {
  const Resistance elastic = elastic_resistance(law, strain);
  const Wide lost = law.loss * elastic.force;
  const Wide grip = max(law.grip + law.reversal * (law.loss * elastic.slope), 1e-9);
  Friction friction;
  grip.store(friction.grip);
  (grip * strain - force).store(friction.slid);
  (min(-lost, 0) - law.friction).store(friction.low);
  (max(-lost, 0) + law.friction).store(friction.high);
  return friction;
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
