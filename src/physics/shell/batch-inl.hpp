// What the membrane's and the bending's kernels share. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_SHELL_BATCH_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_SHELL_BATCH_INL_HPP
#undef MUSLIN_SHELL_BATCH_INL_HPP
#else
#define MUSLIN_SHELL_BATCH_INL_HPP
#endif

#include "base/wide-inl.hpp"
#include "physics/shell/element.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// The first of a corner's unknowns that move it, and that turn its director.
constexpr int position_of(int corner) { return vertex_size * corner; }
constexpr int turn_of(int corner) { return vertex_size * corner + 3; }

using ElementVector = std::array<Wide, element_size>;

/// A lower triangle, row after row.
struct ElementHessian : std::array<Wide, element_hessian_size> {
  HWY_INLINE Wide& at(int i, int j) {
    return (*this)[i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i];
  }
};

/// By corner: a vector of each lane's vertex.
HWY_INLINE Wide3x3 gather(const ElementBatch& batch, const auto& vector_of) {
  Lanes3x3 lanes;
  for (int lane = 0; lane < lane_count; ++lane) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 value = vector_of(batch.vertices[lane][i]);
      lanes[i][0][lane] = value.x;
      lanes[i][1][lane] = value.y;
      lanes[i][2][lane] = value.z;
    }
  }
  return {load(lanes[0]), load(lanes[1]), load(lanes[2])};
}

/// Everything is computed from these, so rounding does not grow with the distance from the origin.
HWY_INLINE Wide3x3 edges_of(const ElementBatch& batch, const Pose& pose) {
  const Wide3x3 corners = gather(batch, [&](int vertex) { return pose.positions[vertex]; });
  return {corners[2] - corners[1], corners[0] - corners[2], corners[1] - corners[0]};
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
