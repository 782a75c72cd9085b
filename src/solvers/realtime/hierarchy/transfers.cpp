#include "solvers/realtime/hierarchy/transfers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/hierarchy/transfers.cpp"
#include <hwy/foreach_target.h>

#include "base/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

HWY_FLATTEN void restrict_run(Run run, std::span<const Hierarchy::Link> links,
                              std::span<const Float3> forces, std::span<Float3> slots) {
  // Neighbours add to the same slots, and would wait for each other.
  constexpr int leap = 37;
  for (int start = run.first; start < run.first + leap; ++start) {
    for (int node = start; node < run.end; node += leap) {
      const Hierarchy::Link& link = links[node];
      const Point passed = link.following * load(forces[node]);
      HWY_UNROLL(3) for (int i = 0; i < 3; ++i) {
        Float3& sum = at_offset(slots, link.slots[i]);
        store(load(sum) + link.weights[i] * passed, sum);
      }
    }
  }
}

HWY_FLATTEN void prolong_run(Run run, std::span<const Hierarchy::Link> links,
                             std::span<const Float3> coarser, std::span<Float3> values) {
  for (int node = run.first; node < run.end; ++node) {
    const Hierarchy::Link& link = links[node];
    // As differences, so that a common acceleration comes through unchanged.
    const Point first = load(at_offset(coarser, link.parents[0]));
    const Point below = first +
                        link.weights[1] * (load(at_offset(coarser, link.parents[1])) - first) +
                        link.weights[2] * (load(at_offset(coarser, link.parents[2])) - first);
    store(link.mobility * load(values[node]) + link.following * below, values[node]);
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(restrict_run);
HWY_EXPORT(prolong_run);

void restrict_forces(Run run, std::span<const Hierarchy::Link> links,
                     std::span<const Float3> forces, std::span<Float3> slots) {
  HWY_DYNAMIC_DISPATCH(restrict_run)(run, links, forces, slots);
}

void prolong_accelerations(Run run, std::span<const Hierarchy::Link> links,
                           std::span<const Float3> coarser, std::span<Float3> values) {
  HWY_DYNAMIC_DISPATCH(prolong_run)(run, links, coarser, values);
}

}  // namespace muslin
#endif
