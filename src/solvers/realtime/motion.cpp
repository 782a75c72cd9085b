#include "solvers/realtime/motion.hpp"

#include "physics/drag_law.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/motion.cpp"
#include <hwy/foreach_target.h>
// Highway's own headers must follow that one.
#include <hwy/contrib/math/math-inl.h>

#include "base/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

HWY_FLATTEN void load_run_of(Run run, std::span<const Float3> slow,
                             std::span<const Inertia> inertia, float rate,
                             const Particles& particles, std::span<Float3> forces) {
  const std::span<const Float3> velocities = particles.velocities;
  for (int i = run.first; i < run.end; ++i) {
    store(load(forces[i]) + load(slow[i]) + rate * inertia[i].mass * load(velocities[i]),
          forces[i]);
  }
}

HWY_FLATTEN void integrate_run(Run run, std::span<const Float3> accelerations, float step,
                               float kept, Particles& particles) {
  const std::span<Float3> velocities = particles.velocities;
  const std::span<Float3> offsets = particles.offsets;
  for (int i = run.first; i < run.end; ++i) {
    const Point velocity = kept * load(velocities[i]) + step * load(accelerations[i]);
    store(velocity, velocities[i]);
    store(load(offsets[i]) + step * velocity, offsets[i]);
  }
}

HWY_FLATTEN void wind_run(Run run, const Air& air, double time, Vec3 origin,
                          std::span<const Float3> points, std::span<Float3> winds) {
  std::fill(&winds[run.first], &winds[run.end], narrowed(air.wind));
  if (!is_gusty(air)) return;
  for (const Eddy& eddy : eddies_of(air)) {
    const Floats phase =
        all(std::fmod(eddy.phase + muslin::dot(eddy.waves, origin - time * air.wind), 2 * pi));
    for (int first = run.first; first < run.end; first += width) {
      const Floats angle = dot(all(narrowed(eddy.waves)), load_run(&points[first])) + phase;
      const Floats turns = hn::Round(angle * all(1 / (2 * pi)));
      store_run(load_run(&winds[first]) +
                    hn::Sin(Tag(), angle - all(2 * pi) * turns) * all(narrowed(eddy.flow)),
                &winds[first]);
    }
  }
}

HWY_FLATTEN void drag_run(Run run, const Sails& sails, double density,
                          std::span<const Float3> velocities, std::span<Float3> forces) {
  const DragLaw law(density);
  for (int first = run.first; first < run.end; first += width) {
    const Vectors flow = load_run(&sails.winds[first]) - load_run(&velocities[first]);
    const Vectors normal = normalized(load_run(&sails.normals[first]));
    const Floats sweep = hn::LoadU(Tag(), &sails.areas[first]) * hn::Sqrt(dot(flow, flow));
    const Vectors force =
        sweep * (all(law.normal) * dot(flow, normal) * normal + all(law.skin) * flow);
    store_run(load_run(&forces[first]) + force, &forces[first]);
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(load_run_of);
HWY_EXPORT(integrate_run);
HWY_EXPORT(wind_run);
HWY_EXPORT(drag_run);

void add_slow_forces(Run run, std::span<const Float3> slow, std::span<const Inertia> inertia,
                     float rate, const Particles& particles, std::span<Float3> forces) {
  HWY_DYNAMIC_DISPATCH(load_run_of)(run, slow, inertia, rate, particles, forces);
}

void integrate(Run run, std::span<const Float3> accelerations, float step, float kept,
               Particles& particles) {
  HWY_DYNAMIC_DISPATCH(integrate_run)(run, accelerations, step, kept, particles);
}

void sample_wind(Run run, const Air& air, double time, Vec3 origin, std::span<const Float3> points,
                 std::span<Float3> winds) {
  HWY_DYNAMIC_DISPATCH(wind_run)(run, air, time, origin, points, winds);
}

void add_drag(Run run, const Sails& sails, double density, std::span<const Float3> velocities,
              std::span<Float3> forces) {
  HWY_DYNAMIC_DISPATCH(drag_run)(run, sails, density, velocities, forces);
}

}  // namespace muslin
#endif
