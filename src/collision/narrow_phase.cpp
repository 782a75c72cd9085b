#include "collision/narrow_phase.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/narrow_phase.cpp"
#include <hwy/foreach_target.h>

#include "collision/nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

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

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(drop);

void drop_parted(Overlaps& overlaps, const Paths& paths, float reach) {
  HWY_DYNAMIC_DISPATCH(drop)(PairKind::vertex_face, overlaps.vertex_faces, paths, reach);
  HWY_DYNAMIC_DISPATCH(drop)(PairKind::edge_pair, overlaps.edge_pairs, paths, reach);
}

}  // namespace muslin
#endif
