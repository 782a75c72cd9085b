#include "solvers/realtime/contact/penalty.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/contact/penalty.cpp"
#include <hwy/foreach_target.h>

#include "base/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

HWY_INLINE Rows point_rows(const TouchBatch& batch, int point, int lane,
                           std::span<const Float3> values) {
  return load_rows([&](int i) -> const Float3& { return values[batch.points[point][lane + i]]; });
}

/// Of the first side, seen from the second.
HWY_INLINE Vectors velocity_of(const TouchBatch& batch, int lane,
                               std::span<const Float3> velocities) {
  const auto part = [&](int i) HWY_ATTR {
    return load(batch.weights[i], lane) * point_rows(batch, i, lane, velocities);
  };
  return by_lane((part(0) + part(1)) + (part(2) + part(3))) + load(batch.carried, lane);
}

HWY_FLATTEN void start_batches(std::span<TouchBatch> batches, std::span<const Float3> velocities,
                               Round round, float restitution) {
  constexpr float slowest_bounce = 0.05F;  // m/s. Slower cloth would hop by 0.1 mm at most.
  for (TouchBatch& batch : batches) {
    for (int lane = 0; lane < batch_size; lane += width) {
      const Floats speed = dot(load(batch.normals, lane), velocity_of(batch, lane, velocities));
      const Floats travel = all(round.length()) * speed;
      const Floats start = load(batch.gaps, lane) - load(batch.whens, lane) * travel;
      const Floats end = start + travel;
      const Floats range = load(batch.ranges, lane);
      store(start - all(round.step) * speed, batch.gaps, lane);
      const Floats nearness = (all(watched_ranges) * range - hn::Min(start, end)) /
                              (all(watched_ranges - 1) * range + all(1e-30F));
      store(load(batch.masses, lane) * clamped(nearness, 0, 1), batch.masses, lane);
      if (restitution == 0) continue;
      const Mask bounces = hn::And(end < range, speed < all(-slowest_bounce));
      store(hn::IfThenElse(bounces, all(-restitution) * speed, all(-INFINITY)), batch.least_speeds,
            lane);
    }
  }
}

HWY_FLATTEN void weigh_batches(std::span<TouchBatch> batches,
                               std::span<const Float3> accelerations) {
  for (TouchBatch& batch : batches) {
    for (int lane = 0; lane < batch_size; lane += width) {
      const auto part = [&](int i) HWY_ATTR {
        return hn::Abs(load(batch.weights[i], lane)) * point_rows(batch, i, lane, accelerations);
      };
      const Floats mobility = by_lane((part(0) + part(1)) + (part(2) + part(3))).x;
      // One that fades stays as soft as its mass says, also if it is alone.
      const Floats fading = load(batch.masses, lane);
      store(fading * fading / (mobility + all(1e-20F)), batch.masses, lane);
    }
  }
}

HWY_FLATTEN void press_batches(std::span<TouchBatch> batches, std::span<const Float3> velocities,
                               float step, std::span<Float3> forces) {
  const float spring = contact_spring(step);
  for (int index = 0; index < static_cast<int>(batches.size()); ++index) {
    TouchBatch& batch = batches[index];
    for (int lane = 0; lane < batch_size; lane += width) {
      const Vectors normal = load(batch.normals, lane);
      const Vectors velocity = velocity_of(batch, lane, velocities);
      const Floats speed = dot(normal, velocity);
      const Floats gap = load(batch.gaps, lane) + all(step) * speed;
      store(gap, batch.gaps, lane);

      // Out of range, the dashpot takes only the speed that would carry the sides into it.
      const Floats range = load(batch.ranges, lane);
      const Floats depth = hn::Min(range - gap, range);
      const Floats aim =
          depth *
          hn::IfThenElse(depth > all(0), all(spring / contact_dashpot / step), all(1 / step));
      const Floats rate = all(1 / step) * load(batch.masses, lane);
      const Floats rebound = load(batch.least_speeds, lane) - speed;
      const Floats push =
          rate * hn::Max(hn::Max(all(contact_dashpot) * (aim - speed), rebound), all(0));

      const Vectors slide = velocity - speed * normal;
      Vectors shear = load(batch.shears, lane) - all(spring) * rate * slide;
      shear = shear - dot(shear, normal) * normal;
      const Vectors drag = shear - all(contact_dashpot) * rate * slide;
      const Floats limit = load(batch.frictions, lane) * push;
      const auto held_share = [&](const Vectors& force) HWY_ATTR {
        return hn::Min(limit / hn::Sqrt(dot(force, force) + all(1e-36F)), all(1));
      };
      store(held_share(shear) * shear, batch.shears, lane);
      store_run(push * normal + held_share(drag) * drag, &forces[batch_size * index + lane]);
    }
  }
}

HWY_FLATTEN void finish_batches(std::span<TouchBatch> batches, std::span<const Float3> velocities,
                                float step) {
  for (TouchBatch& batch : batches) {
    for (int lane = 0; lane < batch_size; lane += width) {
      const Floats speed = dot(load(batch.normals, lane), velocity_of(batch, lane, velocities));
      store(load(batch.gaps, lane) + all(step) * speed, batch.gaps, lane);
    }
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(start_batches);
HWY_EXPORT(weigh_batches);
HWY_EXPORT(press_batches);
HWY_EXPORT(finish_batches);

void start_touches(std::span<TouchBatch> batches, std::span<const Float3> velocities, Round round,
                   float restitution) {
  HWY_DYNAMIC_DISPATCH(start_batches)(batches, velocities, round, restitution);
}

void weigh_touches(std::span<TouchBatch> batches, std::span<const Float3> accelerations) {
  HWY_DYNAMIC_DISPATCH(weigh_batches)(batches, accelerations);
}

void press_touches(std::span<TouchBatch> batches, std::span<const Float3> velocities, float step,
                   std::span<Float3> forces) {
  HWY_DYNAMIC_DISPATCH(press_batches)(batches, velocities, step, forces);
}

void finish_touches(std::span<TouchBatch> batches, std::span<const Float3> velocities, float step) {
  HWY_DYNAMIC_DISPATCH(finish_batches)(batches, velocities, step);
}

}  // namespace muslin
#endif
