// Where the force kernels work. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_REALTIME_WORKSPACE_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_REALTIME_WORKSPACE_INL_HPP
#undef MUSLIN_REALTIME_WORKSPACE_INL_HPP
#else
#define MUSLIN_REALTIME_WORKSPACE_INL_HPP
#endif

#include "base/floats-inl.hpp"
#include "solvers/realtime/kernels/block.hpp"
#include "solvers/realtime/kernels/forces.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// Calls use(place_of) with a function that gives a particle's place.
HWY_INLINE void with_places(const ForcePoints& force_points, const auto& use) {
  const Float3* positions = force_points.positions.data();
  const Float3* velocities = force_points.velocities.data();
  const Point ahead = hn::Set(PointTag(), force_points.damping_time);
  if (velocities == nullptr) return use([=](int i) HWY_ATTR { return load(positions[i]); });
  use([=](int i) HWY_ATTR { return load(positions[i]) + ahead * load(velocities[i]); });
}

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

/// Each stage runs over several batches before the next, since one batch's long chain of roots and
/// quotients would leave the processor idle.
constexpr int stage_length = 16;

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
