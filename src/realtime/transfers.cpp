#include "realtime/transfers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "realtime/transfers.cpp"
#include <hwy/foreach_target.h>

// After foreach_target.h, like every header with a toggling guard.
#include <hwy/contrib/math/math-inl.h>

#include "realtime/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

void average_block(const Block& block, const Averages& averages, std::span<const Float3> finer,
                   std::span<Float3> places) {
  const Averages::Term* terms = averages.terms.data();
  for (int particle = block.first; particle < block.first + block.size; ++particle) {
    const Averages::Term* term = terms + averages.starts[particle];
    const Averages::Term* end = terms + averages.starts[particle + 1];
    // Offsets from the first, since rounded weights do not sum to 1.
    const Point origin = load(finer[term->particle]);
    Point sum = hn::Zero(PointTag());
    while (++term < end) sum = sum + term->weight * (load(finer[term->particle]) - origin);
    store(origin + sum, places[particle]);
  }
}

void accelerate_block(const Block& block, const Workspace& work,
                      std::span<const Response> responses, std::span<const Float3> coarser,
                      const Summing& summing, std::span<Float3> sums) {
  const Point kept = hn::Set(PointTag(), summing.kept);
  const Point scale = hn::Set(PointTag(), summing.scale);
  const Point extra = load(summing.extra);
  const int first = block.first;
  for (int i = 0, size = block.size; i < size; ++i) {
    const auto& [corners, weights, inverse_mass] = responses[first + i];
    const Point acceleration =
        extra + inverse_mass * load(work.particles[i].force) +
        weights[0] * load(coarser[corners[0]]) + weights[1] * load(coarser[corners[1]]) +
        weights[2] * load(coarser[corners[2]]);
    store(kept * load(sums[first + i]) + scale * acceleration, sums[first + i]);
  }
}

HWY_FLATTEN void drag_block(const Block& block, const Workspace& work,
                            std::span<const float> areas_by_mass, std::span<const Float3> winds,
                            float exposure, std::span<Float3> velocities) {
  for (int i = 0; i < block.size; i += width) {
    const int first = block.first + i;
    const Vectors velocity = load_run(&velocities[first]);
    const Vectors flow = load_run(&winds[first]) - velocity;
    const Vectors normal = load_run(&work.normals[i]);
    const Floats rate =
        all(exposure / 2) * hn::LoadU(Tag(), &areas_by_mass[first]) * hn::Sqrt(dot(flow, flow));
    // Implicit, so that the cloth never overtakes the wind.
    const Floats inverse = all(1) / (all(1) + all(plate_drag + skin_friction) * rate);
    const Vectors push = all(plate_drag) * dot(flow, normal) * normal + all(skin_friction) * flow;
    store_run(velocity + rate * inverse * push, &velocities[first]);
  }
}

HWY_FLATTEN void wind_block(const Block& block, const Air& air, double time,
                            std::span<const Float3> places, std::span<Float3> winds) {
  const int end = block.first + block.size;
  std::fill_n(&winds[block.first], block.size, narrowed(air.wind));
  if (!is_gusty(air)) return;
  for (const Eddy& eddy : eddies_of(air)) {
    const Floats phase = all(std::fmod(eddy.phase - time * dot(eddy.waves, air.wind), 2 * pi));
    for (int first = block.first; first < end; first += width) {
      const Floats angle = dot(all(narrowed(eddy.waves)), load_run(&places[first])) + phase;
      const Floats turns = hn::Round(angle * all(1 / (2 * pi)));
      store_run(load_run(&winds[first]) +
                    hn::Sin(Tag(), angle - all(2 * pi) * turns) * all(narrowed(eddy.flow)),
                &winds[first]);
    }
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(average_block);
HWY_EXPORT(accelerate_block);
HWY_EXPORT(drag_block);
HWY_EXPORT(wind_block);

void average(const Block& block, const Averages& averages, std::span<const Float3> finer,
             std::span<Float3> places) {
  HWY_DYNAMIC_DISPATCH(average_block)(block, averages, finer, places);
}

void add_accelerations(const Block& block, const Workspace& work,
                       std::span<const Response> responses, std::span<const Float3> coarser,
                       const Summing& summing, std::span<Float3> sums) {
  HWY_DYNAMIC_DISPATCH(accelerate_block)(block, work, responses, coarser, summing, sums);
}

void add_drag(const Block& block, const Workspace& work, std::span<const float> areas_by_mass,
              std::span<const Float3> winds, float exposure, std::span<Float3> velocities) {
  HWY_DYNAMIC_DISPATCH(drag_block)(block, work, areas_by_mass, winds, exposure, velocities);
}

void sample_wind(const Block& block, const Air& air, double time, std::span<const Float3> places,
                 std::span<Float3> winds) {
  HWY_DYNAMIC_DISPATCH(wind_block)(block, air, time, places, winds);
}

}  // namespace muslin
#endif
