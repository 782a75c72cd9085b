#include "realtime/forces.hpp"

#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "realtime/forces.cpp"
#include <hwy/foreach_target.h>

#include "realtime/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// Gives each lane's place or force.
template <Float3 Workspace::Particle::*Member>
struct ByOffset {
  HWY_INLINE Float3& operator()(int lane) const {
    auto* words = reinterpret_cast<std::uint64_t*>(work.particles.data());
    return reinterpret_cast<Workspace::Particle*>(words + offsets[lane])->*Member;
  }

  Workspace& work;
  const Block::Offset* offsets;
};
using Places = ByOffset<&Workspace::Particle::place>;
using Forces = ByOffset<&Workspace::Particle::force>;

/// A thread's tangent: of length 1 at rest.
struct Thread {
  HWY_INLINE explicit Thread(const Vectors& own)
      : tangent(own),
        length(hn::Sqrt(dot(own, own))),
        inverse(all(1) / hn::Max(length, all(0.5F))) {}

  Vectors tangent;
  Floats length;
  Floats inverse;
};

/// The strain, softened beyond 50% so that no pull can make a step unstable.
HWY_INLINE Floats softened(Floats strain) {
  return hn::Min(strain, all(0.35F) + all(0.3F) * strain);
}

/// The energy's derivative by the weft's tangent is weft * weft's tangent + shear * warp's.
struct Stress {
  Floats weft, warp, shear;
};

HWY_INLINE Stress fine_stress(const Thread& weft, const Thread& warp, const Vectors& stiffness) {
  const Floats inverses = weft.inverse * warp.inverse;
  const Floats sine = dot(weft.tangent, warp.tangent) * inverses;
  // The series of angle / cosine, for an energy that is quadratic in the angle.
  const Floats shear = stiffness.z * sine * (all(1) + all(2.0F / 3) * sine * sine);
  const Floats turning = shear * sine;
  return {(stiffness.x * softened(weft.length - all(1)) - turning * weft.inverse) * weft.inverse,
          (stiffness.y * softened(warp.length - all(1)) - turning * warp.inverse) * warp.inverse,
          shear * inverses};
}

/// A coarse triangle hardly resists what folds could do: shortening, and the shear that goes with
/// it while neither diagonal is taut.
HWY_INLINE Stress coarse_stress(const Thread& weft, const Thread& warp, const Vectors& stiffness,
                                const Block::Slacks& slacks, int lane) {
  const Floats firmness = load(slacks.firmness, lane);
  const Floats inverses = hn::Min(weft.inverse, all(1)) * hn::Min(warp.inverse, all(1));
  const Floats sine = dot(weft.tangent, warp.tangent) * inverses;
  const std::array taut{load(slacks.taut_lengths[0], lane), load(slacks.taut_lengths[1], lane)};
  const auto spare = [](const Thread& thread, Floats full) HWY_ATTR {
    return hn::Max(full * full - thread.length * thread.length, all(0));
  };
  const Floats excess =
      hn::Max(hn::Abs(sine) - all(0.5F) * (spare(weft, taut[0]) + spare(warp, taut[1])), all(0));
  const Floats diagonal = stiffness.z * (all(1) - firmness) * excess;
  const Floats shear = hn::CopySign(diagonal, sine) + stiffness.z * firmness * sine;
  const auto along = [&](const Thread& thread, Floats full, Floats own) HWY_ATTR {
    const Floats strain = thread.length - all(1);
    const Floats beyond = hn::Max(thread.length - full, all(0));
    const Floats turning = hn::IfThenElseZero(strain > all(0), shear * sine * thread.inverse);
    return (own * softened(beyond + firmness * (strain - beyond)) - turning) * thread.inverse +
           hn::IfThenElseZero(thread.length < full, diagonal);
  };
  return {along(weft, taut[0], stiffness.x), along(warp, taut[1], stiffness.y), shear * inverses};
}

HWY_INLINE void add_stretches(const Block::Stretches& batch, int lane, const auto& stress_of,
                              Workspace& work) {
  const auto corner = [&](int i) { return &batch.corners[i][lane]; };
  const Rows origin = load_rows(Places{work, corner(0)});
  const Vectors first = by_lane(load_rows(Places{work, corner(1)}) - origin);
  const Vectors second = by_lane(load_rows(Places{work, corner(2)}) - origin);
  const Thread weft(load(batch.weft[0], lane) * first + load(batch.weft[1], lane) * second);
  const Thread warp(load(batch.warp[0], lane) * first + load(batch.warp[1], lane) * second);
  const Stress stress = stress_of(weft, warp, load(batch.stiffness, lane));
  const Vectors weft_pull = stress.weft * weft.tangent + stress.shear * warp.tangent;
  const Vectors warp_pull = stress.warp * warp.tangent + stress.shear * weft.tangent;
  const auto force_on = [&](int i) HWY_ATTR {
    return by_row(hn::Neg(load(batch.weft[i], lane)) * weft_pull -
                  load(batch.warp[i], lane) * warp_pull);
  };
  const Rows on_first = force_on(0);
  const Rows on_second = force_on(1);
  add_rows(on_first, Forces{work, corner(1)});
  add_rows(on_second, Forces{work, corner(2)});
  add_rows(Rows{all(0), all(0), all(0), all(0)} - on_first - on_second, Forces{work, corner(0)});
}

HWY_INLINE void add_bends(const Block::Bends& batch, const Block::Terms* terms,
                          Block::Dampers* dampers, int lane, ForceSettings settings,
                          Workspace& work) {
  const auto places = [&](int term) HWY_ATTR {
    return by_lane(load_rows(Places{work, &terms[term].particles[lane]}));
  };
  const std::array arms{places(0), places(1), places(2), places(3)};
  const Vectors normal = normalized(cross(arms[0] - arms[1], arms[2] - arms[3]));
  Vectors sums = all(Float3{}) - load(batch.rest, lane);
  HWY_UNROLL(4) for (int term = 0; term < 4; ++term) {
    sums = sums + dot(normal, arms[term]) * load(terms[term].weights, lane);
  }
  for (int term = 4; term < batch.terms; ++term) {
    sums = sums + dot(normal, places(term)) * load(terms[term].weights, lane);
  }
  Vectors moments = hn::Neg(load(batch.share, lane)) * sums;
  if (batch.damps) {
    moments = moments - all(settings.rate) * load(dampers->damping, lane) *
                            (sums - load(dampers->last_sums, lane));
    store(sums, dampers->last_sums, lane);
  }
  const Rows normals = by_row(normal);
  for (int term = 0; term < batch.terms; ++term) {
    add_rows(dot(moments, load(terms[term].weights, lane)) * normals,
             Forces{work, &terms[term].particles[lane]});
  }
  if (!settings.normals) return;
  store_rows(normals, [&](int i) -> Float3& {
    return work.normals[batch.centres[lane + i] / Block::offsets_per_particle];
  });
}

HWY_INLINE void copy_in(const Block& block, std::span<const Float3> places, Workspace& work) {
  const Point origin = load(places[block.first]);
  Workspace::Particle* copy = work.particles.data();
  const auto add = [&](const Float3& place) HWY_ATTR {
    store(load(place) - origin, copy->place);
    store(hn::Zero(PointTag()), copy++->force);
  };
  for (const Float3& place : places.subspan(block.first, block.size)) add(place);
  for (const int particle : block.halo) add(places[particle]);
}

HWY_FLATTEN void add_forces(Block& block, std::span<const Float3> places, ForceSettings settings,
                            Workspace& work) {
  copy_in(block, places, work);
  if (settings.normals) std::fill_n(work.normals.begin(), block.size, Float3{});
  if (block.slacks.empty()) {
    const auto stress_of = [](const Thread& weft, const Thread& warp, const Vectors& stiffness)
                               HWY_ATTR { return fine_stress(weft, warp, stiffness); };
    for (const Block::Stretches& batch : block.stretches) {
      for (int lane = 0; lane < batch_size; lane += width) {
        add_stretches(batch, lane, stress_of, work);
      }
    }
  }
  for (int index = 0; index < count(block.slacks); ++index) {
    for (int lane = 0; lane < batch_size; lane += width) {
      const auto stress_of = [&](const Thread& weft, const Thread& warp, const Vectors& stiffness)
                                 HWY_ATTR {
        return coarse_stress(weft, warp, stiffness, block.slacks[index], lane);
      };
      add_stretches(block.stretches[index], lane, stress_of, work);
    }
  }
  const Block::Terms* terms = block.terms.data();
  Block::Dampers* dampers = block.dampers.data();
  for (const Block::Bends& batch : block.bends) {
    for (int lane = 0; lane < batch_size; lane += width) {
      add_bends(batch, terms, dampers, lane, settings, work);
    }
    terms += batch.terms;
    if (batch.damps) ++dampers;
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(add_forces);

const Workspace& forces_on(Block& block, std::span<const Float3> places, ForceSettings settings) {
  thread_local const auto work = std::make_unique<Workspace>();
  HWY_DYNAMIC_DISPATCH(add_forces)(block, places, settings, *work);
  return *work;
}

}  // namespace muslin
#endif
