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
      own.core = std::min(own.core, halves[lane]);
    }
  }
}

/// Where two sides are nearest, and on which side of each other they belong.
struct Meeting {
  std::array<Floats, 4> weights;
  Vectors normal;
  Floats gap;  ///< Negative if they have crossed.
};

/// Whether a separation has turned back: through the other side, or closely past its rim.
HWY_INLINE Mask has_crossed(const Vectors& before, const Nearest& now, Floats range) {
  const Vectors way = now.separation - before;
  const Vectors miss = cross(before, now.separation);
  const Mask grazed = dot(miss, miss) < all(0.25F) * range * range * dot(way, way);
  return hn::And(dot(before, now.separation) <= all(0), hn::Or(now.inside, grazed));
}

HWY_INLINE Meeting meeting_of(const Vectors& before, const Nearest& nearest, Floats range) {
  const Vectors& now = nearest.separation;
  const Mask has_side = hn::And(nearest.inside, dot(now, now) > all(1e-4F) * range * range);
  const Vectors normal = normalized(
      either(has_crossed(before, nearest, range), either(has_side, all(-1) * now, before), now));
  return {nearest.weights, normal, dot(normal, now)};
}

HWY_INLINE Floats ranges_of(const auto& window) {
  Batched<float> ranges;
  for (int lane = 0; lane < width; ++lane) ranges[lane] = window[lane].range;
  return load(ranges, 0);
}

/// A candidate that may touch in this round.
struct Suspect {
  Quartet points;
  std::array<float, 4> weights;
  Float3 normal;
  float gap;
  float range;
  int index;
};

/// A pair that closes is taken as it will be at the round's end, and any other as it is now. Else
/// cloth that slides would stumble over the edges ahead, or be kicked by those behind.
HWY_INLINE void examine(PairKind kind, std::span<const Suspect> suspects,
                        std::span<Candidate> candidates, std::span<const Float3> ends, Round round,
                        Touches& touches) {
  const Window<const Suspect> window{suspects};
  const Floats range = ranges_of(window);
  const Vectors normal =
      by_lane(load_rows([&](int i) -> const Float3& { return window[i].normal; }));
  const Meeting end = meeting_of(range * normal, nearest_of(kind, corners_of(window, ends)), range);
  const Batched<Float3> normals = unpacked(end.normal);
  const Batched<float> gaps = unpacked(end.gap);
  const std::array weights{unpacked(end.weights[0]), unpacked(end.weights[1]),
                           unpacked(end.weights[2]), unpacked(end.weights[3])};
  for (int lane = 0; lane < std::min(width, count(suspects)); ++lane) {
    const Suspect& own = suspects[lane];
    if (std::min(own.gap, gaps[lane]) >= watched_ranges * own.range) continue;
    Candidate& candidate = candidates[own.index];
    candidate.range = std::min(own.range + easing_speed * round.length(), candidate.full_range);
    const Touch touch = gaps[lane] < own.gap
                            ? Touch{.points = own.points,
                                    .weights = {weights[0][lane], weights[1][lane],
                                                weights[2][lane], weights[3][lane]},
                                    .normal = normals[lane],
                                    .gap = gaps[lane],
                                    .when = 1}
                            : Touch{.points = own.points,
                                    .weights = own.weights,
                                    .normal = own.normal,
                                    .gap = own.gap};
    touches.add(touch, candidate, {static_cast<int>(kind), own.index});
  }
}

HWY_FLATTEN void touch(PairKind kind, std::span<Candidate> candidates, const Paths& paths,
                       Round round, Touches& touches) {
  std::array<Suspect, 2 * width> suspects;
  int waiting = 0;
  for (int first = 0; first < count(candidates); first += width) {
    const Window<Candidate> window{candidates.subspan(first)};
    const auto last_separation = [&](int lane) -> Float3& { return window[lane].separation; };
    const Floats range = ranges_of(window);
    const Meeting now = meeting_of(by_lane(load_rows(last_separation)),
                                   nearest_of(kind, corners_of(window, paths[0])), range);
    store_rows(by_row(hn::Max(now.gap, all(0.1F) * range) * now.normal), last_separation);
    const Floats clearance = clearance_along(now.normal, kind, corners_of(window, paths[1]));
    const Bits near = window.lanes_where(hn::Min(now.gap, clearance) < all(watched_ranges) * range);
    if (near.bits == 0) continue;
    const Batched<Float3> normals = unpacked(now.normal);
    const Batched<float> gaps = unpacked(now.gap);
    const std::array weights{unpacked(now.weights[0]), unpacked(now.weights[1]),
                             unpacked(now.weights[2]), unpacked(now.weights[3])};
    for (const int lane : near) {
      suspects[waiting++] = {
          window[lane].points,
          {weights[0][lane], weights[1][lane], weights[2][lane], weights[3][lane]},
          normals[lane],
          gaps[lane],
          window[lane].range,
          first + lane};
    }
    if (waiting < width) continue;
    waiting -= width;
    examine(kind, std::span(suspects).subspan(waiting, width), candidates, paths[1], round,
            touches);
  }
  if (waiting == 0) return;
  examine(kind, std::span(suspects).first(waiting), candidates, paths[1], round, touches);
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

void find_touches(PairKind kind, std::span<Candidate> candidates, const Paths& paths, Round round,
                  Touches& touches) {
  HWY_DYNAMIC_DISPATCH(touch)(kind, candidates, paths, round, touches);
}

}  // namespace muslin
#endif
