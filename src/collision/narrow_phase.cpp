#include "collision/narrow_phase.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/narrow_phase.cpp"
#include <hwy/foreach_target.h>

#include "base/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

constexpr float search_margin = 1.2F;  // Ranges. Other impulses may yet close such a gap.
constexpr float tiny = 1e-30F;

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
HWY_INLINE const Quartet& points_of(const Candidate& candidate) { return candidate.points; }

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

/// A pair is dropped if the plane between its nearest places still parts it at the end.
HWY_FLATTEN void keep(PairKind kind, std::span<const Quartet> pairs, const Paths& paths,
                      float reach, std::vector<Candidate>& kept) {
  for (int first = 0; first < count(pairs); first += width) {
    const Window<const Quartet> window{pairs.subspan(first)};
    const Vectors separation = nearest_of(kind, corners_of(window, paths[0])).separation;
    const Floats distance = hn::Sqrt(dot(separation, separation));
    const Floats clearance = clearance_along(separation, kind, corners_of(window, paths[1]));
    const Batched<Float3> separations = unpacked(separation);
    for (const int lane :
         window.lanes_where(hn::Or(distance < all(reach), clearance < all(reach) * distance))) {
      kept.push_back({window[lane], separations[lane]});
    }
  }
}

/// Any plane that parts a pair at both ends of its paths parts it all along. So the nearest places
/// need not be exact, and only the clearances must allow for rounding.
HWY_FLATTEN void drop(PairKind kind, std::vector<Quartet>& pairs, const Paths& paths, float reach) {
  int kept = 0;
  for (int first = 0; first < count(pairs); first += width) {
    const Window<const Quartet> window{std::span(pairs).subspan(first)};
    const Corners start = corners_of(window, paths[0]);
    const Corners end = corners_of(window, paths[1]);
    Floats farthest = all(0);
    HWY_UNROLL(4) for (int i = 0; i < 4; ++i) {
      farthest = hn::Max(farthest, hn::Max(dot(start[i], start[i]), dot(end[i], end[i])));
    }
    const Floats slack = all(2 * float_rounding) * hn::Sqrt(farthest);
    const auto parts = [&](const Corners& nearest_at) HWY_ATTR {
      const Vectors axis = normalized(nearest_of(kind, nearest_at).separation);
      return hn::And(clearance_along(axis, kind, start) > slack + all(0.05F * reach),
                     clearance_along(axis, kind, end) > slack + all(reach));
    };
    Mask is_parted = parts(end);
    if (!hn::AllTrue(Tag(), is_parted)) is_parted = hn::Or(is_parted, parts(start));
    for (const int lane : window.lanes_where(hn::Not(is_parted))) pairs[kept++] = window[lane];
  }
  pairs.resize(kept);
}

HWY_FLATTEN void limit(PairKind kind, std::span<const Float3> rest, std::span<const int> body_of,
                       std::span<Candidate> candidates) {
  for (int first = 0; first < count(candidates); first += width) {
    const Window<Candidate> window{candidates.subspan(first)};
    const Vectors apart = nearest_of(kind, corners_of(window, rest)).separation;
    const Batched<float> halves = unpacked(all(0.5F) * hn::Sqrt(dot(apart, apart)));
    for (int lane = 0; lane < width; ++lane) {
      Candidate& own = window[lane];
      if (body_of[own.points[0]] != body_of[own.points[3]]) continue;
      own.range = std::min(own.range, halves[lane]);
    }
  }
}

HWY_FLATTEN void touch(PairKind kind, std::span<Candidate> candidates,
                       std::span<const Float3> places, std::vector<Touch>& touches) {
  for (int first = 0; first < count(candidates); first += width) {
    const Window<Candidate> window{candidates.subspan(first)};
    const auto last_separation = [&](int lane) -> Float3& { return window[lane].separation; };
    const auto [weights, now, inside] = nearest_of(kind, corners_of(window, places));
    const Vectors before = by_lane(load_rows(last_separation));
    Batched<float> ranges;
    for (int lane = 0; lane < width; ++lane) ranges[lane] = window[lane].range;
    const Floats range = load(ranges, 0);

    // The separation has turned back: through the other side, or closely past its rim.
    const Vectors way = now - before;
    const Vectors miss = cross(before, now);
    const Mask grazed = dot(miss, miss) < all(0.25F) * range * range * dot(way, way);
    const Mask crossed = hn::And(dot(before, now) <= all(0), hn::Or(inside, grazed));
    const Mask is_near = dot(now, now) < all(search_margin * search_margin) * range * range;
    const Bits touching = window.lanes_where(hn::Or(crossed, is_near));
    if (touching.bits == 0) {
      store_rows(by_row(now), last_separation);
      continue;
    }
    const Mask has_side = hn::And(inside, dot(now, now) > all(1e-4F) * range * range);
    const Vectors normal =
        normalized(either(crossed, either(has_side, all(-1) * now, before), now));
    store_rows(by_row(either(crossed, range * normal, now)), last_separation);
    const Batched<Float3> normals = unpacked(normal);
    const Batched<float> gaps = unpacked(dot(normal, now));
    const std::array shares{unpacked(weights[0]), unpacked(weights[1]), unpacked(weights[2]),
                            unpacked(weights[3])};
    for (const int lane : touching) {
      touches.push_back(
          {.points = window[lane].points,
           .weights = {shares[0][lane], shares[1][lane], shares[2][lane], shares[3][lane]},
           .normal = normals[lane],
           .gap = gaps[lane],
           .range = ranges[lane],
           .friction = window[lane].friction});
    }
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(keep);
HWY_EXPORT(drop);
HWY_EXPORT(limit);
HWY_EXPORT(touch);

void keep_near(PairKind kind, std::span<const Quartet> pairs, const Paths& paths, float reach,
               std::vector<Candidate>& kept) {
  HWY_DYNAMIC_DISPATCH(keep)(kind, pairs, paths, reach, kept);
}

void drop_parted(Overlaps& overlaps, const Paths& paths, float reach) {
  HWY_DYNAMIC_DISPATCH(drop)(PairKind::vertex_face, overlaps.vertex_faces, paths, reach);
  HWY_DYNAMIC_DISPATCH(drop)(PairKind::edge_pair, overlaps.edge_pairs, paths, reach);
}

void limit_ranges(PairKind kind, std::span<const Float3> rest, std::span<const int> body_of,
                  std::span<Candidate> candidates) {
  HWY_DYNAMIC_DISPATCH(limit)(kind, rest, body_of, candidates);
}

void find_touches(PairKind kind, std::span<Candidate> candidates, std::span<const Float3> places,
                  std::vector<Touch>& touches) {
  HWY_DYNAMIC_DISPATCH(touch)(kind, candidates, places, touches);
}

}  // namespace muslin
#endif
