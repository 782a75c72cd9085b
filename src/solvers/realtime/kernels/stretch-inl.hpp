// The forces of stretch and shear. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_REALTIME_STRETCH_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_REALTIME_STRETCH_INL_HPP
#undef MUSLIN_REALTIME_STRETCH_INL_HPP
#else
#define MUSLIN_REALTIME_STRETCH_INL_HPP
#endif

#include "solvers/realtime/kernels/spring-inl.hpp"
#include "solvers/realtime/kernels/workspace-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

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

struct Lengths {
  Floats weft, warp;
};

/// Turns the strains of weft, warp and shear into forces.
struct PlainLaws {
  [[nodiscard]] HWY_INLINE Vectors operator()(const Vectors& strains) const {
    return {stiffness.x * strains.x, stiffness.y * strains.y, stiffness.z * strains.z};
  }

  [[nodiscard]] HWY_INLINE static Lengths felt_lengths(Lengths own, float /*least*/) { return own; }

  const Vectors& stiffness;
};

struct AnyLaws {
  [[nodiscard]] HWY_INLINE Vectors operator()(const Vectors& strains) const {
    return {spring_force(block, laws.springs[0], lane, stiffness.x, strains.x),
            spring_force(block, laws.springs[1], lane, stiffness.y, strains.y),
            spring_force(block, laws.springs[2], lane, stiffness.z, strains.z)};
  }

  /// Each thread feels a share of the other's strain, down to the least. So every level is at rest
  /// at the same contraction, whatever it bears.
  [[nodiscard]] HWY_INLINE Lengths felt_lengths(Lengths own, float least) const {
    const Floats weft =
        own.weft + load(laws.poisson[0], lane) * hn::Max(own.warp - all(1), all(least));
    return {weft, own.warp + load(laws.poisson[1], lane) * hn::Max(weft - all(1), all(least))};
  }

  const Vectors& stiffness;
  Block& block;
  const Block::Laws& laws;
  int lane;
};

HWY_INLINE Stress fine_stress(const Thread& weft, const Thread& warp, const auto& laws) {
  const Floats inverses = weft.inverse * warp.inverse;
  const Floats sine = dot(weft.tangent, warp.tangent) * inverses;
  const Lengths lengths = laws.felt_lengths({weft.length, warp.length}, -1);
  // The series of angle / cosine, for an energy that is quadratic in the angle.
  const auto [along_weft, along_warp, shear] =
      laws({softened(lengths.weft - all(1)), softened(lengths.warp - all(1)),
            sine * (all(1) + all(2.0F / 3) * sine * sine)});
  const Floats turning = shear * sine;
  return {(along_weft - turning * weft.inverse) * weft.inverse,
          (along_warp - turning * warp.inverse) * warp.inverse, shear * inverses};
}

/// A coarse triangle hardly resists what folds could do: shortening, and the shear that goes with
/// it while neither diagonal is taut.
HWY_INLINE Stress coarse_stress(const Thread& weft, const Thread& warp, const auto& laws,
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
  const auto felt = [&](Floats length, Floats full) HWY_ATTR {
    const Floats beyond = hn::Max(length - full, all(0));
    return softened(beyond + firmness * (length - all(1) - beyond));
  };
  const Floats loose_shear = (all(1) - firmness) * excess;
  const Floats felt_shear = loose_shear + firmness * hn::Abs(sine);
  const Lengths lengths = laws.felt_lengths({weft.length, warp.length}, 0);
  const Vectors forces = laws(
      {felt(lengths.weft, taut[0]), felt(lengths.warp, taut[1]), hn::CopySign(felt_shear, sine)});
  const Floats diagonal = forces.z * loose_shear / hn::CopySign(felt_shear + all(1e-20F), sine);
  const auto along = [&](const Thread& thread, Floats full, Floats force) HWY_ATTR {
    const Floats turning =
        hn::IfThenElseZero(thread.length > all(1), forces.z * sine * thread.inverse);
    return (force - turning) * thread.inverse + hn::IfThenElseZero(thread.length < full, diagonal);
  };
  return {along(weft, taut[0], forces.x), along(warp, taut[1], forces.y), forces.z * inverses};
}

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

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
