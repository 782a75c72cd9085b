#include "solvers/realtime/kernels/transfers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/kernels/transfers.cpp"
#include <hwy/foreach_target.h>

// After foreach_target.h, like every header with a toggling guard.
#include <hwy/contrib/math/math-inl.h>

#include "solvers/realtime/kernels/workspace-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

HWY_FLATTEN void average_run(int first, int last, const Restriction& restriction,
                             const ForcePoints& finer, std::span<Float3> places) {
  const Restriction::Term* terms = restriction.terms.data();
  const int* starts = restriction.starts.data();
  with_places(finer, [&](const auto& place_of) HWY_ATTR {
    for (int i = first; i < last; ++i) {
      const Restriction::Term* term = terms + starts[i];
      const Restriction::Term* end = terms + starts[i + 1];
      // Offsets from the first, since rounded weights do not sum to 1.
      const Point origin = place_of(term->particle);
      Point sum = hn::Zero(PointTag());
      while (++term < end) sum = sum + term->weight * (place_of(term->particle) - origin);
      store(origin + sum, places[i]);
    }
  });
}

void add_to_block(const Block& block, std::span<const Prolongation> prolongations,
                  std::span<const Float3> coarser, std::span<Float3> values) {
  for (int i = block.first, end = i + block.size; i < end; ++i) {
    const auto& [corners, weights] = prolongations[i];
    store(load(values[i]) + weights[0] * load(coarser[corners[0]]) +
              weights[1] * load(coarser[corners[1]]) + weights[2] * load(coarser[corners[2]]),
          values[i]);
  }
}

/// A register holds this many Float3s as they lie in memory.
constexpr int points_at_once = width / 4;

void integrate_block(const Block& block, std::span<const Float3> accelerations,
                     const StepUpdate& update, Particles& particles) {
  const Floats step = all(update.step);
  const Floats kept = all(update.kept_speed);
  const Floats gravity = hn::LoadDup128(Tag(), &update.gravity.x);
  const Float3* positions = particles.positions.data();
  Float3* velocities = particles.velocities.data();
  Float3* ends = particles.ends.data();
  const int end = block.first + block.size;
  const bool overruns = block.size % points_at_once != 0;  // Into a collider, perhaps.
  const Float3 beyond = overruns ? velocities[end] : Float3{};
  for (int i = block.first; i < end; i += points_at_once) {
    const Floats velocity = kept * hn::LoadU(Tag(), &velocities[i].x) +
                            step * (hn::LoadU(Tag(), &accelerations[i].x) + gravity);
    hn::StoreU(velocity, Tag(), &velocities[i].x);
    hn::StoreU(hn::LoadU(Tag(), &positions[i].x) + step * velocity, Tag(), &ends[i].x);
  }
  if (overruns) velocities[end] = beyond;
}

void drift_run(int first, int end, float step, Particles& particles) {
  const Float3* positions = particles.positions.data();
  const Float3* velocities = particles.velocities.data();
  Float3* ends = particles.ends.data();
  for (int i = first; i < end; ++i) store(load(positions[i]) + step * load(velocities[i]), ends[i]);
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

HWY_EXPORT(average_run);
HWY_EXPORT(add_to_block);
HWY_EXPORT(integrate_block);
HWY_EXPORT(drift_run);
HWY_EXPORT(wind_block);

void average(int first, int end, const Restriction& restriction, const ForcePoints& finer,
             std::span<Float3> places) {
  HWY_DYNAMIC_DISPATCH(average_run)(first, end, restriction, finer, places);
}

void add_from_coarser(const Block& block, std::span<const Prolongation> prolongations,
                      std::span<const Float3> coarser, std::span<Float3> values) {
  HWY_DYNAMIC_DISPATCH(add_to_block)(block, prolongations, coarser, values);
}

void integrate(const Block& block, std::span<const Float3> accelerations, const StepUpdate& update,
               Particles& particles) {
  HWY_DYNAMIC_DISPATCH(integrate_block)(block, accelerations, update, particles);
}

void drift(int first, int end, float step, Particles& particles) {
  HWY_DYNAMIC_DISPATCH(drift_run)(first, end, step, particles);
}

void sample_wind(const Block& block, const Air& air, double time, std::span<const Float3> places,
                 std::span<Float3> winds) {
  HWY_DYNAMIC_DISPATCH(wind_block)(block, air, time, places, winds);
}

}  // namespace muslin
#endif
