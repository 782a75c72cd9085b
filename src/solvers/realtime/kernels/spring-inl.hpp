// The force of a law that may not be linear. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_REALTIME_SPRING_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_REALTIME_SPRING_INL_HPP
#undef MUSLIN_REALTIME_SPRING_INL_HPP
#else
#define MUSLIN_REALTIME_SPRING_INL_HPP
#endif

#include "base/floats-inl.hpp"
#include "solvers/realtime/kernels/block.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// As follow(), for a block's springs with that index; -1 for none. Their friction moves on.
HWY_INLINE Floats spring_force(Block& block, int index, int lane, Floats stiffness, Floats strain) {
  if (index < 0) return stiffness * strain;
  Block::Springs& springs = block.springs[index];
  const Floats size = hn::Abs(strain);
  Floats elastic = stiffness * size;
  Floats lost = all(0);
  for (int i = springs.first_hinge; i < springs.end_hinge; ++i) {
    const Block::Hinges& hinges = block.hinges[i];
    const Floats beyond = hn::Max(size - load(hinges.from, lane), all(0));
    elastic = elastic + load(hinges.stiffening, lane) * beyond;
    lost = lost + load(hinges.loss, lane) * beyond;
  }
  const Floats scale =
      hn::IfThenElse(strain < all(0), hn::Neg(load(springs.compression, lane)), all(1));
  lost = scale * lost;
  const Floats limit = load(springs.friction, lane);
  const Floats held = load(springs.grip, lane) * strain + load(springs.reversal, lane) * lost -
                      load(springs.slid, lane);
  const Floats friction =
      hn::Min(hn::Max(held, hn::Neg(limit + hn::Max(lost, all(0)))), limit - hn::Min(lost, all(0)));
  store(load(springs.slid, lane) + (held - friction), springs.slid, lane);
  return scale * elastic + friction;
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
