#include "solvers/realtime/contact/distances.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/contact/distances.cpp"
#include <hwy/foreach_target.h>

#include "collision/nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// A pair is dropped if the plane between its nearest places still parts it at the end.
HWY_FLATTEN void keep(PairKind kind, std::span<const Quartet> pairs, const Paths& paths,
                      Reach reaches, std::vector<Candidate>& kept) {
  for (int first = 0; first < count(pairs); first += width) {
    const Window<const Quartet> window{pairs.subspan(first)};
    Batched<float> own;
    for (int lane = 0; lane < width; ++lane) own[lane] = reaches.of(window[lane]);
    const Floats reach = load(own, 0);
    const Vectors separation = nearest_of(kind, corners_of(window, paths[0])).separation;
    const Floats distance = hn::Sqrt(dot(separation, separation));
    const Floats clearance = clearance_along(separation, kind, corners_of(window, paths[1]));
    const Batched<Float3> separations = unpacked(separation);
    for (const int lane :
         window.lanes_where(hn::Or(distance < reach, clearance < reach * distance))) {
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
      own.is_creased = halves[lane] < own.full_range;
      own.full_range = std::min(own.full_range, halves[lane]);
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
  return hn::And(dot(before, now.separation) < all(0), hn::Or(now.inside, grazed));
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
  Float3 normal;  ///< At first, its last separation.
  std::array<float, 4> weights;
  float gap;
  float range;
  int index;
};

/// Most candidates are still parted by the plane that parted them before, and were not near then.
/// Returns how many others there are.
HWY_INLINE int find_suspects(PairKind kind, std::span<const Candidate> candidates, int first_index,
                             std::span<const Float3> ends, std::span<Suspect> suspects) {
  int found = 0;
  for (int first = 0; first < count(candidates); first += width) {
    const Window<const Candidate> window{candidates.subspan(first)};
    const Vectors axis =
        by_lane(load_rows([&](int lane) -> const Float3& { return window[lane].separation; }));
    const Floats distance = hn::Sqrt(dot(axis, axis));
    const Floats clearance = clearance_along(axis, kind, corners_of(window, ends));
    const Floats reach = all(1.2F * watched_ranges) * ranges_of(window);
    for (const int lane :
         window.lanes_where(hn::Or(distance < reach, clearance < reach * distance))) {
      Suspect& suspect = suspects[found++];
      suspect.points = window[lane].points;
      suspect.normal = window[lane].separation;
      suspect.range = window[lane].range;
      suspect.index = first_index + first + lane;
    }
  }
  return found;
}

HWY_INLINE Vectors normals_of(const Window<Suspect>& window) {
  return by_lane(load_rows([&](int lane) -> const Float3& { return window[lane].normal; }));
}

/// Calls use(lane, weights, normal, gap) for those lanes of a meeting.
HWY_INLINE void for_each_lane(const Meeting& meeting, Bits lanes, const auto& use) {
  const Batched<Float3> normals = unpacked(meeting.normal);
  const Batched<float> gaps = unpacked(meeting.gap);
  const std::array weights{unpacked(meeting.weights[0]), unpacked(meeting.weights[1]),
                           unpacked(meeting.weights[2]), unpacked(meeting.weights[3])};
  for (const int lane : lanes) {
    use(lane, std::array{weights[0][lane], weights[1][lane], weights[2][lane], weights[3][lane]},
        normals[lane], gaps[lane]);
  }
}

using Weights = std::array<float, 4>;

/// Finds where the suspects are nearest now. Keeps those that are close or will be, and returns
/// their count.
HWY_INLINE int measure(PairKind kind, std::span<Suspect> suspects, const Paths& paths,
                       std::span<Candidate> candidates) {
  int kept = 0;
  for (int first = 0; first < count(suspects); first += width) {
    const Window<Suspect> window{suspects.subspan(first)};
    const Floats range = ranges_of(window);
    const Meeting now =
        meeting_of(normals_of(window), nearest_of(kind, corners_of(window, paths[0])), range);
    store_rows(by_row(hn::Max(now.gap, all(0.1F) * range) * now.normal),
               [&](int lane) -> Float3& { return candidates[window[lane].index].separation; });
    const Floats clearance = clearance_along(now.normal, kind, corners_of(window, paths[1]));
    const Bits near = window.lanes_where(hn::Min(now.gap, clearance) < all(watched_ranges) * range);
    for_each_lane(now, near, [&](int lane, Weights weights, Float3 normal, float gap) {
      const Suspect& own = window[lane];
      suspects[kept++] = {own.points, normal, weights, gap, own.range, own.index};
    });
  }
  return kept;
}

/// A pair that closes is taken as it will be at the round's end, and any other as it is now. Else
/// cloth that slides would stumble over the edges ahead, or be kicked by those behind.
HWY_INLINE void add_touches(PairKind kind, std::span<Suspect> suspects,
                            std::span<Candidate> candidates, const Paths& paths,
                            const Glances& glances, Round round, Touches& touches) {
  for (int first = 0; first < count(suspects); first += width) {
    const Window<Suspect> window{suspects.subspan(first)};
    const Floats range = ranges_of(window);
    const Meeting end = meeting_of(range * normals_of(window),
                                   nearest_of(kind, corners_of(window, paths[1])), range);
    const Bits lanes = window.lanes_where(range >= all(0));
    for_each_lane(end, lanes, [&](int lane, Weights weights, Float3 normal, float gap) {
      const Suspect& own = window[lane];
      if (std::min(own.gap, gap) >= watched_ranges * own.range) return;
      Candidate& candidate = candidates[own.index];
      candidate.range = std::min(own.range + easing_speed * round.length(), candidate.full_range);
      const bool closes = gap < own.gap;
      Touch touch = closes ? Touch{own.points, weights, normal, {}, gap, 1}
                           : Touch{own.points, own.weights, own.normal, {}, own.gap, 0};
      touch.firmness =
          glances.firmness(touch.points, touch.weights, touch.normal, paths[closes ? 1 : 0]);
      if (touch.firmness == 0) return;
      touches.add(touch, candidate, {static_cast<int>(kind), own.index, own.gap < 0});
    });
  }
}

template <PairKind Kind>
HWY_INLINE void touch_all(std::span<Candidate> candidates, const Paths& paths,
                          const Glances& glances, Round round, Touches& touches) {
  constexpr int fits_the_cache = 256;
  thread_local std::array<Suspect, fits_the_cache> room;
  for (int first = 0; first < count(candidates); first += fits_the_cache) {
    const auto some =
        candidates.subspan(first, std::min(fits_the_cache, count(candidates) - first));
    std::span<Suspect> suspects = room;
    suspects = suspects.first(find_suspects(Kind, some, first, paths[1], suspects));
    suspects = suspects.first(measure(Kind, suspects, paths, candidates));
    add_touches(Kind, suspects, candidates, paths, glances, round, touches);
  }
}

HWY_FLATTEN void touch(PairKind kind, std::span<Candidate> candidates, const Paths& paths,
                       const Glances& glances, Round round, Touches& touches) {
  if (kind == PairKind::vertex_face) {
    touch_all<PairKind::vertex_face>(candidates, paths, glances, round, touches);
  } else {
    touch_all<PairKind::edge_pair>(candidates, paths, glances, round, touches);
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(keep);
HWY_EXPORT(limit);
HWY_EXPORT(touch);

void keep_near(PairKind kind, std::span<const Quartet> pairs, const Paths& paths, Reach reach,
               std::vector<Candidate>& kept) {
  HWY_DYNAMIC_DISPATCH(keep)(kind, pairs, paths, reach, kept);
}

void limit_ranges(PairKind kind, std::span<const Float3> rest, std::span<const int> body_of,
                  std::span<Candidate> candidates) {
  HWY_DYNAMIC_DISPATCH(limit)(kind, rest, body_of, candidates);
}

void find_touches(PairKind kind, std::span<Candidate> candidates, const Paths& paths,
                  const Glances& glances, Round round, Touches& touches) {
  HWY_DYNAMIC_DISPATCH(touch)(kind, candidates, paths, glances, round, touches);
}

}  // namespace muslin
#endif
