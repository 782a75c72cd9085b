#include "solvers/realtime/kernels/forces.hpp"

#include <memory>

#include "physics/drag_law.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/kernels/forces.cpp"
#include <hwy/foreach_target.h>

#include "solvers/realtime/kernels/bend-inl.hpp"
#include "solvers/realtime/kernels/stretch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// Calls add(first, batches, lane) for one stage's worth after another.
template <typename Batch>
HWY_INLINE void in_stages(const std::vector<Batch>& batches, const auto& add) {
  for (int first = 0; first < count(batches); first += stage_length) {
    for (int lane = 0; lane < batch_size; lane += width) {
      add(first, std::span(&batches[first], std::min(stage_length, count(batches) - first)), lane);
    }
  }
}

HWY_INLINE void copy_in(const Block& block, const auto& place_of, const Float3* forces,
                        Workspace& work) {
  const Point origin = place_of(block.first);
  Workspace::Particle* copy = work.particles.data();
  for (int i = block.first, end = i + block.size; i < end; ++i, ++copy) {
    store(place_of(i) - origin, copy->place);
    store(load(forces[i]), copy->force);
  }
  for (const int particle : block.halo) {
    store(place_of(particle) - origin, copy->place);
    store(hn::Zero(PointTag()), copy++->force);
  }
}

/// The drag is implicit, so that the cloth never overtakes the wind.
HWY_INLINE void add_drag(const Block& block, std::span<const Float3> velocities,
                         const SlowForces& slow, const Loading& loading, Workspace& work) {
  const DragLaw law(slow.air_density);
  for (int i = 0; i < block.size; i += width) {
    const int first = block.first + i;
    const Vectors flow = load_run(&slow.winds[first]) - load_run(&velocities[first]);
    const Vectors normal = load_run(&work.normals[i]);
    const Floats exposure = hn::LoadU(Tag(), &slow.areas[first]) * hn::Sqrt(dot(flow, flow));
    const Floats yield = all((law.normal + law.skin) * slow.interval) * exposure *
                         hn::LoadU(Tag(), &loading.inverse_masses[first]);
    const Vectors push = all(law.normal) * dot(flow, normal) * normal + all(law.skin) * flow;
    add_rows<1>(by_row(exposure / (all(1) + yield) * push),
                [&](int lane) -> Float3& { return work.particles[i + lane].force; });
  }
}

/// `laws_of` makes them from a batch's index, the first lane and the stiffness.
HWY_INLINE void add_all_stretches(Block& block, LengthBounds bounds, const auto& laws_of,
                                  Workspace& work) {
  in_stages(block.stretches, [&](int first, auto batches, int lane) HWY_ATTR {
    const auto on_finest = [&](int index, const Thread& weft, const Thread& warp,
                               const Vectors& stiffness) HWY_ATTR {
      const Floats shorter = hn::Min(weft.length, warp.length);
      const unsigned strained =
          bits_of(hn::Or(hn::And(all(bounds.shortest) > shorter, shorter > all(0)),
                         hn::Max(weft.length, warp.length) > all(bounds.longest)));
      if (strained != 0) block.strained.push_back({first + index, strained << lane});
      return fine_stress(weft, warp, laws_of(first + index, lane, stiffness));
    };
    const auto on_coarse = [&](int index, const Thread& weft, const Thread& warp,
                               const Vectors& stiffness) HWY_ATTR {
      return coarse_stress(weft, warp, laws_of(first + index, lane, stiffness),
                           block.slacks[first + index], lane);
    };
    if (block.slacks.empty()) return add_stretches(batches, lane, on_finest, work);
    add_stretches(batches, lane, on_coarse, work);
  });
}

HWY_FLATTEN void forces_on(Block& block, const ForcePoints& force_points, const SlowForces& slow,
                           LengthBounds bounds, Loading& loading) {
  thread_local const auto own_work = std::make_unique<Workspace>();
  Workspace& work = *own_work;
  Float3* held = loading.slow_forces.data();
  if (slow.renew) std::fill_n(held + block.first, block.size, Float3{});
  with_places(force_points,
              [&](const auto& place_of) HWY_ATTR { copy_in(block, place_of, held, work); });
  if (slow.renew) {
    if (slow.air_density > 0) std::fill_n(work.normals.begin(), block.size, Float3{});
    in_stages(block.bends, [&](int /*first*/, auto batches, int lane)
                               HWY_ATTR { add_bends(batches, block, lane, slow, work); });
    if (slow.air_density > 0) add_drag(block, force_points.velocities, slow, loading, work);
    for (int i = 0; i < block.size; ++i) held[block.first + i] = work.particles[i].force;
  }
  block.strained.clear();
  const auto plain = [](int /*batch*/, int /*lane*/, const Vectors& stiffness)
                         HWY_ATTR { return PlainLaws{stiffness}; };
  const auto any = [&](int batch, int lane, const Vectors& stiffness) HWY_ATTR {
    return AnyLaws{stiffness, block, block.laws[batch], lane};
  };
  if (block.laws.empty()) {
    add_all_stretches(block, bounds, plain, work);
  } else {
    add_all_stretches(block, bounds, any, work);
  }
  const float* inverse_masses = &loading.inverse_masses[block.first];
  Float3* accelerations = &loading.accelerations[block.first];
  for (int i = 0, size = block.size; i < size; ++i) {
    store(inverse_masses[i] * load(work.particles[i].force), accelerations[i]);
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(forces_on);

void take_forces(Block& block, const ForcePoints& force_points, const SlowForces& slow,
                 LengthBounds bounds, Loading& loading) {
  HWY_DYNAMIC_DISPATCH(forces_on)(block, force_points, slow, bounds, loading);
}

}  // namespace muslin
#endif
