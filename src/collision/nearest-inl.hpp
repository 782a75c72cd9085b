// The nearest places of a register of pairs. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_COLLISION_NEAREST_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_COLLISION_NEAREST_INL_HPP
#undef MUSLIN_COLLISION_NEAREST_INL_HPP
#else
#define MUSLIN_COLLISION_NEAREST_INL_HPP
#endif

#include "base/floats-inl.hpp"
#include "collision/narrow_phase.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

inline constexpr float tiny = 1e-30F;

using Corners = std::array<Vectors, 4>;

struct Nearest {
  std::array<Floats, 4> weights;  ///< The points' sum with these is the separation.
  Vectors separation;
  Mask inside;  ///< Neither of the nearest places is on its side's rim.
};

HWY_INLINE Floats share_of(Floats part, Floats whole) {
  return clamped(part / (whole + all(tiny)), 0, 1);
}

HWY_INLINE Nearest nearest_on_face(const Corners& corners) {
  const Vectors first = corners[2] - corners[1];
  const Vectors second = corners[3] - corners[1];
  const Vectors offset = corners[0] - corners[1];
  const Vectors normal = cross(first, second);
  const Floats inverse = all(1) / (dot(normal, normal) + all(tiny));
  const Vectors across = cross(offset, normal);
  Floats u = hn::Neg(dot(across, second)) * inverse;
  Floats v = dot(across, first) * inverse;
  const Mask inside = hn::And(hn::Min(u, v) > all(0), u + v < all(1));
  Vectors separation = dot(offset, normal) * inverse * normal;
  Floats least = hn::IfThenZeroElse(inside, all(INFINITY));
  const auto try_edge = [&](const Vectors& away, const Vectors& edge, const auto& weights_at)
                            HWY_ATTR {
                              const Floats along = share_of(dot(away, edge), dot(edge, edge));
                              const Vectors gap = away - along * edge;
                              const Mask nearer = dot(gap, gap) < least;
                              least = hn::Min(least, dot(gap, gap));
                              separation = either(nearer, gap, separation);
                              u = hn::IfThenElse(nearer, weights_at(along)[0], u);
                              v = hn::IfThenElse(nearer, weights_at(along)[1], v);
                            };
  try_edge(offset, first, [](Floats t) HWY_ATTR { return std::array{t, all(0)}; });
  try_edge(offset, second, [](Floats t) HWY_ATTR { return std::array{all(0), t}; });
  try_edge(offset - first, second - first, [](Floats t) HWY_ATTR {
    return std::array{all(1) - t, t};
  });
  return {{all(1), u + v - all(1), hn::Neg(u), hn::Neg(v)}, separation, inside};
}

HWY_INLINE Nearest nearest_on_edges(const Corners& corners) {
  const Vectors a = corners[1] - corners[0];
  const Vectors b = corners[3] - corners[2];
  const Vectors offset = corners[2] - corners[0];
  const Vectors normal = cross(a, b);
  const Floats on_lines = share_of(dot(cross(offset, b), normal), dot(normal, normal));
  const Floats t = share_of(dot(on_lines * a - offset, b), dot(b, b));
  const Floats s = share_of(dot(offset + t * b, a), dot(a, a));
  return {{all(1) - s, s, t - all(1), hn::Neg(t)},
          s * a - offset - t * b,
          hn::And(hn::Min(s, t) > all(0), hn::Max(s, t) < all(1))};
}

HWY_INLINE Nearest nearest_of(PairKind kind, const Corners& corners) {
  return kind == PairKind::vertex_face ? nearest_on_face(corners) : nearest_on_edges(corners);
}

/// One register's worth of a list. Lanes past its end repeat the last item.
template <typename Item>
struct Window {
  HWY_INLINE Item& operator[](int lane) const { return items[std::min(lane, count(items) - 1)]; }
  [[nodiscard]] HWY_INLINE Bits lanes_where(Mask mask) const {
    return {bits_of(hn::And(mask, hn::FirstN(Tag(), items.size())))};
  }

  std::span<Item> items;
};

HWY_INLINE const Quartet& points_of(const Quartet& points) { return points; }
HWY_INLINE const Quartet& points_of(const auto& pair) { return pair.points; }

HWY_INLINE Corners corners_of(const auto& window, std::span<const Float3> places) {
  const auto corner = [&](int i) HWY_ATTR {
    return by_lane(
        load_rows([&](int lane) -> const Float3& { return places[points_of(window[lane])[i]]; }));
  };
  return {corner(0), corner(1), corner(2), corner(3)};
}

/// How far the first side lies beyond the second along an axis, times the axis's length.
HWY_INLINE Floats clearance_along(const Vectors& axis, PairKind kind, const Corners& corners) {
  const Floats second = dot(axis, corners[1] - corners[0]);
  const Floats far_side =
      hn::Max(dot(axis, corners[2] - corners[0]), dot(axis, corners[3] - corners[0]));
  return kind == PairKind::vertex_face ? hn::Neg(hn::Max(second, far_side))
                                       : hn::Min(second, all(0)) - far_side;
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
