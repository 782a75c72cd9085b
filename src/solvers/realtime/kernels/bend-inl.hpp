// The forces of bending. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_REALTIME_BEND_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_REALTIME_BEND_INL_HPP
#undef MUSLIN_REALTIME_BEND_INL_HPP
#else
#define MUSLIN_REALTIME_BEND_INL_HPP
#endif

#include "solvers/realtime/kernels/forces.hpp"
#include "solvers/realtime/kernels/spring-inl.hpp"
#include "solvers/realtime/kernels/workspace-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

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
    const auto [weft, warp] = batches[i].springs;
    moments[i] = shares[i] * Vectors{spring_force(block, weft, lane, all(1), sums.x),
                                     spring_force(block, warp, lane, all(1), sums.y), sums.z};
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

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
