#include "solvers/realtime/shell/membrane.hpp"

#include "base/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/shell/membrane.cpp"
#include <hwy/foreach_target.h>

#include "solvers/realtime/shell/law-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

HWY_INLINE Vectors tangent_of(const MembraneBatch& batch, int thread, int lane,
                              const std::array<Vectors, 2>& edges) {
  return load(batch.weights[thread][0], lane) * edges[0] +
         load(batch.weights[thread][1], lane) * edges[1];
}

/// The threads of one register of triangles, on their way through the stages of a step.
struct Threads {
  Vectors weft, warp;  ///< Their tangents, and at last the energy's derivatives by those.
  Floats weft_length, warp_length;
  Floats per_weft, per_warp;
  Floats sine;  ///< Of the angle by which they shear.
};

constexpr float shortest = 0.25F;  // A thread that has collapsed has no clear direction.

HWY_INLINE void measure(Threads& threads) {
  threads.weft_length = hn::Sqrt(dot(threads.weft, threads.weft));
  threads.warp_length = hn::Sqrt(dot(threads.warp, threads.warp));
  const Floats weft = hn::Max(threads.weft_length, all(shortest));
  const Floats warp = hn::Max(threads.warp_length, all(shortest));
  const Floats per_both = all(1) / (weft * warp);
  threads.per_weft = per_both * warp;
  threads.per_warp = per_both * weft;
  threads.sine = dot(threads.weft, threads.warp) * per_both;
}

/// The strains are those of physics/shell.
template <bool IsLinear>
HWY_INLINE void stress(const QuickMaterial& material, int lane, MembraneBatch& batch,
                       Threads& threads) {
  const auto [weft, warp, weft_length, warp_length, per_weft, per_warp, sine] = threads;
  const Angle shear = angle_of(sine);
  const Floats warp_strain = warp_length - all(1);
  const std::array strains{weft_length - all(1) + all(material.poisson) * warp_strain, warp_strain,
                           shear.value};
  std::array<Floats, 3> stresses;
  HWY_UNROLL(3) for (int k = 0; k < 3; ++k) {
    const Floats change = strains[k] - load(batch.strains[k], lane);
    store(strains[k], batch.strains[k], lane);
    const Floats force = IsLinear ? strains[k]
                                  : resistance(material.laws[k], batch.hinges[k], strains[k],
                                               change, batch.frictions[k], lane);
    stresses[k] = load(batch.stiffness[k], lane) * (force + all(batch.dashpot) * change);
  }
  const Floats by_sine = stresses[2] * shear.by_sine;
  const Floats across = by_sine * (per_weft * per_warp);
  const Floats warp_stress = stresses[1] + all(material.poisson) * stresses[0];
  threads.weft = (stresses[0] - by_sine * (sine * per_weft)) * per_weft * weft + across * warp;
  threads.warp = (warp_stress - by_sine * (sine * per_warp)) * per_warp * warp + across * weft;
}

/// Each stage is a short loop of its own, so that the processor overlaps the waits of several
/// batches for their roots and quotients.
HWY_INLINE void stretch(const MembraneBlock& block, int first, int size, int lane,
                        std::span<const Float3> offsets, std::span<Float3> slots) {
  std::array<Threads, stage_length> all_threads;
  for (int i = 0; i < size; ++i) {
    const MembraneBatch& batch = block.membranes[first + i];
    const std::array<Vectors, 2> edges = edges_of(block.triangles[first + i], lane, offsets);
    all_threads[i].weft = load(batch.tangents[0], lane) + tangent_of(batch, 0, lane, edges);
    all_threads[i].warp = load(batch.tangents[1], lane) + tangent_of(batch, 1, lane, edges);
  }
  for (int i = 0; i < size; ++i) measure(all_threads[i]);
  for (int i = 0; i < size; ++i) {
    const QuickMaterial& material = block.materials[block.triangles[first + i].fabric];
    if (material.stretches_linearly) {
      stress<true>(material, lane, block.membranes[first + i], all_threads[i]);
    } else {
      stress<false>(material, lane, block.membranes[first + i], all_threads[i]);
    }
  }
  for (int i = 0; i < size; ++i) {
    const auto& weights = block.membranes[first + i].weights;
    const auto by_edge = [&](int edge) HWY_ATTR {
      return load(weights[0][edge], lane) * all_threads[i].weft +
             load(weights[1][edge], lane) * all_threads[i].warp;
    };
    add_forces({by_edge(0), by_edge(1)}, block.triangles[first + i], lane, slots);
  }
}

HWY_FLATTEN void stretch_block(const MembraneBlock& block, const Particles& particles,
                               std::span<Float3> slots) {
  for (int first = 0; first < count(block.triangles); first += stage_length) {
    for (int lane = 0; lane < batch_size; lane += width) {
      stretch(block, first, std::min(stage_length, count(block.triangles) - first), lane,
              particles.offsets, slots);
    }
  }
}

HWY_INLINE float largest_of(const Batched<float>& strains) {
  Floats largest = all(0);
  for (int lane = 0; lane < batch_size; lane += width) {
    largest = hn::Max(largest, hn::Abs(load(strains, lane)));
  }
  return hn::GetLane(hn::MaxOfLanes(Tag(), largest));
}

/// Cloth that tears would recoil fast enough to shatter itself. The accurate solver's long steps
/// damp that, and here a viscosity does that grows toward the breaking strain and fades slowly.
HWY_INLINE float dashpot_for(const MembraneBatch& batch, const QuickMaterial& material,
                             float step) {
  constexpr float relaxation_time = 4e-3F;  // s: about that of a wave across a garment.
  constexpr float fading = 0.7F;
  if (std::isinf(batch.breaking_strain)) return material.dashpot;
  const float strain = std::max(largest_of(batch.strains[0]), largest_of(batch.strains[1]));
  const float load = std::min(strain / batch.breaking_strain, 1.0F);
  return std::max({material.dashpot, fading * batch.dashpot, load * load * relaxation_time / step});
}

/// Those that the strains have passed, or would if they grew by half. Beyond them the law goes on
/// straight for a few milliseconds.
HWY_INLINE int hinges_near(const QuickLaw& law, const Batched<float>& strains) {
  const float reach = law.hinges.empty() ? 0 : 1.5F * largest_of(strains);
  int hinges = 0;
  while (hinges < count(law.hinges) && law.hinges[hinges].from < reach) ++hinges;
  return hinges;
}

/// Shear gets stiffer as threads shorten, and as they near each other: the second derivative of
/// half the angle's square by its sine grows from 1 to 10.4.
HWY_INLINE Floats shear_gain(const Vectors& weft, const Vectors& warp) {
  const Floats a = hn::Max(dot(weft, weft), all(shortest * shortest));
  const Floats b = hn::Max(dot(warp, warp), all(shortest * shortest));
  const Floats per_both = all(1) / (a * b);
  const Floats sine2 = dot(weft, warp) * dot(weft, warp) * per_both;
  return (all(1) + sine2 * (all(2) + all(7.4F) * sine2)) * hn::Max(a, b) * per_both;
}

/// As in bound_membrane(), for that thread.
HWY_INLINE Floats thread_bound(const MembraneBatch& batch, const QuickMaterial& material,
                               const std::array<int, 3>& hinges, Floats gain, int thread,
                               int lane) {
  return all(material.laws[thread].bound(hinges[thread])) * load(batch.stiffness[thread], lane) +
         all(2 * material.laws[2].bound(hinges[2])) * gain * load(batch.stiffness[2], lane);
}

HWY_FLATTEN void rebase_block(const MembraneBlock& block, const Particles& particles, float step,
                              std::span<Float3> slots) {
  for (int i = 0; i < count(block.triangles); ++i) {
    const TriangleBatch& triangles = block.triangles[i];
    const QuickMaterial& material = block.materials[triangles.fabric];
    MembraneBatch& batch = block.membranes[i];
    batch.dashpot = dashpot_for(batch, material, step);
    for (int k = 0; k < 3; ++k) batch.hinges[k] = hinges_near(material.laws[k], batch.strains[k]);
    for (int lane = 0; lane < batch_size; lane += width) {
      const std::array<Vectors, 2> edges = edges_of(triangles, lane, particles.bases);
      const std::array tangents{tangent_of(batch, 0, lane, edges),
                                tangent_of(batch, 1, lane, edges)};
      const Floats gain = shear_gain(tangents[0], tangents[1]);
      Floats hardening = all(1);
      Floats soft = all(0);
      for (int thread = 0; thread < 2; ++thread) {
        store(tangents[thread], batch.tangents[thread], lane);
        const Floats first = thread_bound(batch, material, {}, all(1), thread, lane);
        const Floats now = thread_bound(batch, material, batch.hinges, gain, thread, lane);
        hardening = hn::Max(hardening, now / (first + all(1e-30F)));
        const Floats a = load(batch.weights[thread][0], lane);
        const Floats b = load(batch.weights[thread][1], lane);
        soft += first * (a * a + a * b + b * b);
      }
      const Rows rows =
          by_row({all(1 + 2 * batch.dashpot) * hardening * soft, soft,
                  soft * hn::Max(dot(tangents[0], tangents[0]), dot(tangents[1], tangents[1]))});
      for (int corner = 0; corner < 3; ++corner) {
        add_to_corner(rows, triangles, corner, lane, slots);
      }
    }
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(rebase_block);
HWY_EXPORT(stretch_block);

void rebase_membrane(const MembraneBlock& block, const Particles& particles, float step,
                     std::span<Float3> slots) {
  HWY_DYNAMIC_DISPATCH(rebase_block)(block, particles, step, slots);
}

void add_membrane_forces(const MembraneBlock& block, const Particles& particles,
                         std::span<Float3> slots) {
  HWY_DYNAMIC_DISPATCH(stretch_block)(block, particles, slots);
}

}  // namespace muslin
#endif
