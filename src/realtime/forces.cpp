#include "realtime/forces.hpp"

#include <memory>

#include "cloth/air.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "realtime/forces.cpp"
#include <hwy/foreach_target.h>

#include "realtime/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// One thread's copy of a block's particles.
struct Workspace {
  struct Particle {
    Float3 place;  ///< From the block's first particle, which keeps the digits that matter.
    Float3 force;
  };

  std::array<Particle, Block::most_particles> particles;
  std::array<Float3, Block::most_particles> normals;
};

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

  const Vectors& tangent;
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
  // A flat triangle on curved cloth tilts, so a fold across one thread seems to lengthen the other
  // (Schwarz's lantern), by up to about a third of what it shortens its own.
  const auto tilted = [&](const Thread& other) HWY_ATTR {
    return all(0.3F) * clamped(all(1) - other.length, 0, 0.3F) * (all(1) - firmness);
  };
  const std::array taut{load(slacks.taut_lengths[0], lane) + tilted(warp),
                        load(slacks.taut_lengths[1], lane) + tilted(weft)};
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

/// Each stage runs over several batches before the next, since one batch's long chain of roots and
/// quotients would leave the processor idle.
constexpr int stage_length = 16;

HWY_INLINE void add_stretches(std::span<const Block::Stretches> batches, int lane,
                              const auto& stress_of, Workspace& work) {
  std::array<std::array<Vectors, 2>, stage_length> threads;
  for (int i = 0; i < count(batches); ++i) {
    const Block::Stretches& batch = batches[i];
    const Rows origin = load_rows(Places{work, &batch.corners[0][lane]});
    const Vectors first = by_lane(load_rows(Places{work, &batch.corners[1][lane]}) - origin);
    const Vectors second = by_lane(load_rows(Places{work, &batch.corners[2][lane]}) - origin);
    threads[i] = {load(batch.weft[0], lane) * first + load(batch.weft[1], lane) * second,
                  load(batch.warp[0], lane) * first + load(batch.warp[1], lane) * second};
  }
  std::array<Stress, stage_length> stresses;
  for (int i = 0; i < count(batches); ++i) {
    stresses[i] = stress_of(i, Thread(threads[i][0]), Thread(threads[i][1]),
                            load(batches[i].stiffness, lane));
  }
  for (int i = 0; i < count(batches); ++i) {
    const Block::Stretches& batch = batches[i];
    const auto& [weft, warp] = threads[i];
    const Vectors weft_pull = stresses[i].weft * weft + stresses[i].shear * warp;
    const Vectors warp_pull = stresses[i].warp * warp + stresses[i].shear * weft;
    const Rows on_first =
        by_row(load(batch.weft[0], lane) * weft_pull + load(batch.warp[0], lane) * warp_pull);
    const Rows on_second =
        by_row(load(batch.weft[1], lane) * weft_pull + load(batch.warp[1], lane) * warp_pull);
    add_rows<-1>(on_first, Forces{work, &batch.corners[1][lane]});
    add_rows<-1>(on_second, Forces{work, &batch.corners[2][lane]});
    add_rows<1>(on_first + on_second, Forces{work, &batch.corners[0][lane]});
  }
}

/// The arms of a closed fold have no clear normal, and a pleat could pass for flat. So the normal
/// is turned toward the curvature vector, which points into the fold.
HWY_INLINE Vectors into_crease(const Vectors& normal, Floats weight,
                               std::span<const Block::Terms> terms, int lane, Workspace& work) {
  Vectors inward = all(Float3{});
  for (const Block::Terms& term : terms) {
    inward = inward + (load(term.weights[0], lane) + load(term.weights[1], lane)) *
                          by_lane(load_rows(Places{work, &term.particles[lane]}));
  }
  return normalized(normal + hn::CopySign(weight, dot(normal, inward)) * normalized(inward));
}

HWY_INLINE void add_bends(std::span<const Block::Bends> batches, Block& block, int lane,
                          const SlowForces& slow, Workspace& work) {
  const auto terms_of = [&](int i) {
    return std::span(&block.terms[batches[i].first_term], batches[i].terms);
  };
  std::array<Vectors, stage_length> normals;
  std::array<Floats, stage_length> shares;
  for (int i = 0; i < count(batches); ++i) {
    const auto arm = [&](int term) HWY_ATTR {
      return load_rows(Places{work, &terms_of(i)[term].particles[lane]});
    };
    const Vectors area = cross(by_lane(arm(0) - arm(1)), by_lane(arm(2) - arm(3)));
    const Floats inverse = all(1) / hn::Sqrt(dot(area, area) + all(1e-36F));
    normals[i] = inverse * area;
    // A force along the normal loses its lever as a fold closes: by the cosine of half the angle,
    // as the arms shrink. This makes up for that, and for the sine in place of the angle.
    const Floats shrinkage = hn::Max(load(batches[i].arms_area, lane) * inverse, all(1));
    shares[i] = hn::Min(load(batches[i].share, lane) * (all(4.0F / 3) * shrinkage - all(1.0F / 3)),
                        load(batches[i].creased_share, lane));
    const Floats creasing = all(8) * clamped(shrinkage - all(1.25F), 0, 1);
    if (hn::AllTrue(Tag(), creasing == all(0))) continue;
    normals[i] = into_crease(normals[i], creasing, terms_of(i), lane, work);
  }
  std::array<Vectors, stage_length> moments;
  for (int i = 0; i < count(batches); ++i) {
    Vectors sums = all(Float3{}) - load(batches[i].rest, lane);
    for (const Block::Terms& term : terms_of(i)) {
      const Vectors places = by_lane(load_rows(Places{work, &term.particles[lane]}));
      sums = sums + dot(normals[i], places) * load(term.weights, lane);
    }
    moments[i] = shares[i] * sums;
    if (batches[i].dampers < 0) continue;
    Block::Dampers& dampers = block.dampers[batches[i].dampers];
    moments[i] = moments[i] + all(slow.rate) * load(dampers.damping, lane) *
                                  (sums - load(dampers.last_sums, lane));
    store(sums, dampers.last_sums, lane);
  }
  for (int i = 0; i < count(batches); ++i) {
    const Rows rows = by_row(normals[i]);
    const Vectors moment = moments[i];
    for (const Block::Terms& term : terms_of(i)) {
      add_rows<-1>(dot(moment, load(term.weights, lane)) * rows,
                   Forces{work, &term.particles[lane]});
    }
    if (slow.air_density == 0) continue;
    store_rows(rows, [&](int k) -> Float3& {
      return work.normals[batches[i].centres[lane + k] / Block::offsets_per_particle];
    });
  }
}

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

/// As air_resistance(), but implicit, so that the cloth never overtakes the wind.
HWY_INLINE void add_drag(const Block& block, std::span<const Float3> velocities,
                         const SlowForces& slow, const Loading& loading, Workspace& work) {
  for (int i = 0; i < block.size; i += width) {
    const int first = block.first + i;
    const Vectors flow = load_run(&slow.winds[first]) - load_run(&velocities[first]);
    const Vectors normal = load_run(&work.normals[i]);
    const Floats resistance = all(slow.air_density / 2) * hn::LoadU(Tag(), &slow.areas[first]) *
                              hn::Sqrt(dot(flow, flow));
    const Floats yield = all((plate_drag + skin_friction) * slow.interval) * resistance *
                         hn::LoadU(Tag(), &loading.inverse_masses[first]);
    const Vectors push = all(plate_drag) * dot(flow, normal) * normal + all(skin_friction) * flow;
    add_rows<1>(by_row(resistance / (all(1) + yield) * push),
                [&](int lane) -> Float3& { return work.particles[i + lane].force; });
  }
}

HWY_FLATTEN void forces_on(Block& block, const Whereabouts& whereabouts, const SlowForces& slow,
                           LengthBounds bounds, Loading& loading) {
  thread_local const auto own_work = std::make_unique<Workspace>();
  Workspace& work = *own_work;
  Float3* held = loading.slow_forces.data();
  if (slow.renew) std::fill_n(held + block.first, block.size, Float3{});
  with_places(whereabouts,
              [&](const auto& place_of) HWY_ATTR { copy_in(block, place_of, held, work); });
  if (slow.renew) {
    if (slow.air_density > 0) std::fill_n(work.normals.begin(), block.size, Float3{});
    in_stages(block.bends, [&](int /*first*/, auto batches, int lane)
                               HWY_ATTR { add_bends(batches, block, lane, slow, work); });
    if (slow.air_density > 0) add_drag(block, whereabouts.velocities, slow, loading, work);
    for (int i = 0; i < block.size; ++i) held[block.first + i] = work.particles[i].force;
  }
  block.strained.clear();
  in_stages(block.stretches, [&](int first, auto batches, int lane) HWY_ATTR {
    if (block.slacks.empty()) {
      const auto stress_of = [&](int index, const Thread& weft, const Thread& warp,
                                 const Vectors& stiffness) HWY_ATTR {
        const Floats shorter = hn::Min(weft.length, warp.length);
        const unsigned strained =
            bits_of(hn::Or(hn::And(shorter<all(bounds.shortest), shorter> all(0)),
                           hn::Max(weft.length, warp.length) > all(bounds.longest)));
        if (strained != 0) block.strained.push_back({first + index, strained << lane});
        return fine_stress(weft, warp, stiffness);
      };
      add_stretches(batches, lane, stress_of, work);
    } else {
      const auto stress_of = [&](int index, const auto&... parts) HWY_ATTR {
        return coarse_stress(parts..., block.slacks[first + index], lane);
      };
      add_stretches(batches, lane, stress_of, work);
    }
  });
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

void take_forces(Block& block, const Whereabouts& whereabouts, const SlowForces& slow,
                 LengthBounds bounds, Loading& loading) {
  HWY_DYNAMIC_DISPATCH(forces_on)(block, whereabouts, slow, bounds, loading);
}

}  // namespace muslin
#endif
