#include "solvers/realtime/kernels/strain_limit.hpp"

#include <algorithm>

namespace muslin {
namespace {

/// The weft or the warp of a triangle.
struct Thread {
  Thread(const Block& block, int batch, int lane, bool is_warp) {
    const Block::Stretches& own = block.stretches[batch];
    for (int i = 0; i < 3; ++i) corners[i] = block.particle_at(own.corners[i][lane]);
    const auto& slopes = is_warp ? own.warp : own.weft;
    weights = {-slopes[0][lane] - slopes[1][lane], slopes[0][lane], slopes[1][lane]};
  }

  [[nodiscard]] Float3 tangent(std::span<const Float3> places) const {
    const Float3 origin = places[corners[0]];
    return weights[1] * (places[corners[1]] - origin) + weights[2] * (places[corners[2]] - origin);
  }

  std::array<int, 3> corners{};
  std::array<float, 3> weights{};
};

void project(const Thread& thread, LengthBounds bounds, float step, Particles& particles) {
  const Float3 tangent = thread.tangent(particles.ends);
  const float length = std::sqrt(dot(tangent, tangent));
  const float excess = length - std::clamp(length, bounds.shortest, bounds.longest);
  float mobility = 0;
  float lightest = 0;
  for (int i = 0; i < 3; ++i) {
    const float inverse_mass = particles.inverse_masses[thread.corners[i]];
    mobility += inverse_mass * thread.weights[i] * thread.weights[i];
    lightest = std::max(lightest, inverse_mass);
  }
  const float steepest = std::ranges::max(thread.weights);
  // A thread that runs nearly from pin to pin cannot be helped by the third corner.
  if (excess == 0 || mobility * length <= 0.05F * lightest * steepest * steepest) return;
  const Float3 push = -excess / (mobility * length) * tangent;
  for (int i = 0; i < 3; ++i) {
    const int corner = thread.corners[i];
    const Float3 shift = particles.inverse_masses[corner] * thread.weights[i] * push;
    particles.ends[corner] = particles.ends[corner] + shift;
    particles.velocities[corner] = particles.velocities[corner] + 1 / step * shift;
  }
}

}  // namespace

float largest_strain(const Block& block, std::span<const Float3> places) {
  float largest = 0;
  for (int batch = 0; batch < count(block.stretches); ++batch) {
    for (int i = 0; i < 2 * batch_size; ++i) {
      const Float3 tangent = Thread(block, batch, i / 2, i % 2 == 1).tangent(places);
      largest = std::max(largest, std::sqrt(dot(tangent, tangent)) -
                                      block.slacks[batch].taut_lengths[i % 2][i / 2]);
    }
  }
  return largest;
}

void limit_strain(const Block& block, LengthBounds bounds, float step, Particles& particles) {
  for (const Block::Strained strained : block.strained) {
    for (const int lane : Bits{strained.lanes}) {
      for (const bool is_warp : {false, true}) {
        project(Thread(block, strained.batch, lane, is_warp), bounds, step, particles);
      }
    }
  }
}

}  // namespace muslin
