// A fabric's laws in vector lanes. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_REALTIME_LAW_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_REALTIME_LAW_INL_HPP
#undef MUSLIN_REALTIME_LAW_INL_HPP
#else
#define MUSLIN_REALTIME_LAW_INL_HPP
#endif

#include "base/floats-inl.hpp"
#include "solvers/realtime/shell/batches.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

inline constexpr int stage_length = 8;  ///< Batches that go through one stage of a kernel together.

struct Angle {
  Floats value;
  Floats by_sine;  ///< Its derivative.
};

HWY_INLINE Angle angle_of(Floats sine) {
  const Floats s2 = sine * sine;
  const auto [a, b, c] = asin_series;
  return {sine + sine * s2 * (all(a) + s2 * (all(b) + s2 * all(c))),
          all(1) + s2 * (all(3 * a) + s2 * (all(5 * b) + s2 * all(7 * c)))};
}

/// The force at a strain that has just changed by so much, with that many of the law's hinges. It
/// brings the force of friction up to date.
HWY_INLINE Floats resistance(const QuickLaw& law, int hinges, Floats strain, Floats change,
                             Batched<float>& frictions, int lane) {
  const Floats size = hn::Abs(strain);
  Floats force = size;
  Floats slope = all(1);
  for (int i = 0; i < hinges; ++i) {
    const Floats beyond = size - all(law.hinges[i].from);
    const Floats stiffening = hn::IfThenElseZero(beyond > all(0), all(law.hinges[i].stiffening));
    force += stiffening * beyond;
    slope += stiffening;
  }
  const Floats scale = hn::IfThenElse(strain < all(0), all(law.compression), all(1));
  const Floats elastic = scale * hn::CopySignToAbs(force, strain);
  const Floats lost = all(-law.loss) * elastic;
  const Floats held =
      load(frictions, lane) + (all(law.grip) + all(law.reversal) * scale * slope) * change;
  const Floats friction = hn::Min(hn::Max(held, hn::Min(lost, all(0)) - all(law.friction)),
                                  hn::Max(lost, all(0)) + all(law.friction));
  store(friction, frictions, lane);
  return elastic + friction;
}

HWY_INLINE Rows corner_rows(const TriangleBatch& batch, int corner, int lane,
                            std::span<const Float3> values) {
  return load_rows(
      [&](int i) -> const Float3& { return at_offset(values, batch.corners[corner][lane + i]); });
}

template <int Sign = 1>
HWY_INLINE void add_to_corner(const Rows& rows, const TriangleBatch& batch, int corner, int lane,
                              std::span<Float3> slots) {
  add_rows<Sign>(rows,
                 [&](int i) -> Float3& { return at_offset(slots, batch.slots[corner][lane + i]); });
}

/// From corner 0 to the other two.
HWY_INLINE std::array<Vectors, 2> edges_of(const TriangleBatch& batch, int lane,
                                           std::span<const Float3> values) {
  const Rows origin = corner_rows(batch, 0, lane, values);
  return {by_lane(corner_rows(batch, 1, lane, values) - origin),
          by_lane(corner_rows(batch, 2, lane, values) - origin)};
}

/// Adds the forces of an energy with that gradient by those two edges.
HWY_INLINE void add_forces(const std::array<Vectors, 2>& gradient, const TriangleBatch& batch,
                           int lane, std::span<Float3> slots) {
  const Rows first = by_row(gradient[0]);
  const Rows second = by_row(gradient[1]);
  add_to_corner(first + second, batch, 0, lane, slots);
  add_to_corner<-1>(first, batch, 1, lane, slots);
  add_to_corner<-1>(second, batch, 2, lane, slots);
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
