#include "solvers/realtime/contact/distances.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/contact/distances.cpp"
#include <hwy/foreach_target.h>

#include "collision/nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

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

HWY_FLATTEN void limit(PairKind kind, std::span<const Float3> rest, std::span<const int> body_of,
                       std::span<Candidate> candidates) {
  for (int first = 0; first < count(candidates); first += width) {
    const Window<Candidate> window{candidates.subspan(first)};
    const Vectors apart = nearest_of(kind, corners_of(window, rest)).separation;
    const Batched<float> halves = unpacked(all(0.5F) * hn::Sqrt(dot(apart, apart)));
    for (int lane = 0; lane < width; ++lane) {
      Candidate& own = window[lane];
      if (body_of[own.points[0]] != body_of[own.points[3]]) continue;
      own.full_range = std::min(own.full_range, halves[lane]);
    }
  }
}

HWY_FLATTEN void touch(PairKind kind, std::span<Candidate> candidates, std::span<const Float3> ends,
                       Round round, Touches& touches) {
  for (int first = 0; first < count(candidates); first += width) {
    const Window<Candidate> window{candidates.subspan(first)};
    const auto last_separation = [&](int lane) -> Float3& { return window[lane].separation; };
    const auto [weights, now, inside] = nearest_of(kind, corners_of(window, ends));
    const Vectors before = by_lane(load_rows(last_separation));
    Batched<float> ranges;
    for (int lane = 0; lane < width; ++lane) ranges[lane] = window[lane].range;
    const Floats range = load(ranges, 0);

    // The separation has turned back: through the other side, or closely past its rim.
    const Vectors way = now - before;
    const Vectors miss = cross(before, now);
    const Mask grazed = dot(miss, miss) < all(0.25F) * range * range * dot(way, way);
    const Mask crossed = hn::And(dot(before, now) <= all(0), hn::Or(inside, grazed));
    const Mask is_near = dot(now, now) < all(watched_ranges * watched_ranges) * range * range;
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
      Candidate& own = window[lane];
      own.range = std::min(own.range + easing_speed * round.length(), own.full_range);
      touches.add({.points = own.points,
                   .weights = {shares[0][lane], shares[1][lane], shares[2][lane], shares[3][lane]},
                   .normal = normals[lane],
                   .gap = gaps[lane]},
                  own, {static_cast<int>(kind), first + lane});
    }
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(keep);
HWY_EXPORT(limit);
HWY_EXPORT(touch);

void keep_near(PairKind kind, std::span<const Quartet> pairs, const Paths& paths, float reach,
               std::vector<Candidate>& kept) {
  HWY_DYNAMIC_DISPATCH(keep)(kind, pairs, paths, reach, kept);
}

void limit_ranges(PairKind kind, std::span<const Float3> rest, std::span<const int> body_of,
                  std::span<Candidate> candidates) {
  HWY_DYNAMIC_DISPATCH(limit)(kind, rest, body_of, candidates);
}

void find_touches(PairKind kind, std::span<Candidate> candidates, std::span<const Float3> ends,
                  Round round, Touches& touches) {
  HWY_DYNAMIC_DISPATCH(touch)(kind, candidates, ends, round, touches);
}

}  // namespace muslin
#endif
