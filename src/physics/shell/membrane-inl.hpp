// Stretch and shear of four triangles. See base/wide-inl.hpp for the guard.
#if defined(MUSLIN_SHELL_MEMBRANE_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSLIN_SHELL_MEMBRANE_INL_HPP
#undef MUSLIN_SHELL_MEMBRANE_INL_HPP
#else
#define MUSLIN_SHELL_MEMBRANE_INL_HPP
#endif

#include "physics/shell/batch-inl.hpp"
#include "physics/shell/spring-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// The strains are each thread's relative extension and the angle by which the threads shear; the
/// weft's has Poisson's share of the warp's added. They depend on the corners through the metric:
/// weft . weft, warp . warp and weft . warp.
class Membrane {
 public:
  /// Without springs it is linear.
  Membrane(const ElementBatch& batch, const SpringBatch* springs, const Wide3x3& edges)
      : batch_(batch),
        springs_(springs),
        weft_(batch.weft_weights[1] * edges[2] - batch.weft_weights[2] * edges[1]),
        warp_(batch.warp_weights[1] * edges[2] - batch.warp_weights[2] * edges[1]),
        metric_{dot(weft_, weft_), dot(warp_, warp_), dot(weft_, warp_)},
        lengths_{sqrt(metric_[0]), sqrt(metric_[1])},
        area_ratio_(sqrt(metric_[0] * metric_[1] - metric_[2] * metric_[2])),
        strains_{lengths_[0] - 1 + batch.poisson * (lengths_[1] - 1), lengths_[1] - 1,
                 atan(metric_[2] / area_ratio_)} {}

  [[nodiscard]] const Wide3& strains() const { return strains_; }

  [[nodiscard]] double energy() const {
    Wide total = 0;
    for (int k = 0; k < 3; ++k) {
      total += batch_.stretch_stiffness[k] * resistance_to(k, strains_[k], 0).energy;
    }
    return sum(total);
  }

  /// See Shell::differentiate() for `assumed_strains` and `regularisation`.
  void add_derivatives(const Wide3& assumed_strains, double regularisation, ElementVector& gradient,
                       ElementHessian& hessian, LinearStrains& linear) const {
    Wide3 stresses;
    Wide3 stiffness;
    Wide3 assumed_stresses;
    for (int k = 0; k < 3; ++k) {
      const Wide scale = batch_.stretch_stiffness[k];
      const Resistance own = resistance_to(k, strains_[k], regularisation);
      stresses[k] = scale * own.force;
      stiffness[k] = scale * own.slope;
      assumed_stresses[k] = scale * resistance_to(k, assumed_strains[k], 0).force;
    }
    const Wide3x3 slopes = strain_slopes();
    const Wide3x3 by_metric =
        metric_stiffness(slopes, stiffness, indefinite_share(regularisation) * assumed_stresses);

    store(stiffness, linear.stiffness);
    store(strains_, linear.values);
    std::array<Wide3, 9> metric_gradients;
    const auto unknown = [](int i) { return position_of(i / 3) + i % 3; };
    HWY_UNROLL(9) for (int i = 0; i < 9; ++i) {
      metric_gradients[i] = metric_gradient(i / 3, i % 3);
      const Wide3 strain_gradient = slopes * metric_gradients[i];
      store(strain_gradient, linear.gradients[i / 3][i % 3]);
      gradient[unknown(i)] += dot(stresses, strain_gradient);
      const Wide3 response = by_metric * metric_gradients[i];
      HWY_UNROLL(9) for (int j = 0; j <= i; ++j) {
        hessian.at(unknown(i), unknown(j)) += dot(response, metric_gradients[j]);
      }
    }
    const Wide3 tension = assumed_stresses * slopes;
    add_tension(tension + regularisation * compression_in(tension), hessian);
  }

 private:
  [[nodiscard]] Resistance resistance_to(int kind, Wide strain, double regularisation) const {
    return springs_ != nullptr ? resistance(*springs_, kind, strain, regularisation)
                               : linear_resistance(strain);
  }

  [[nodiscard]] Wide3 metric_gradient(int corner, int axis) const {
    const Wide u = batch_.weft_weights[corner];
    const Wide v = batch_.warp_weights[corner];
    return {2 * u * weft_[axis], 2 * v * warp_[axis], u * warp_[axis] + v * weft_[axis]};
  }

  /// Row k is the derivative of strain k by the metric.
  [[nodiscard]] Wide3x3 strain_slopes() const {
    const Wide half_shear = -0.5 * metric_[2] / area_ratio_;
    const Wide warp = 0.5 / lengths_[1];
    return {Wide3{0.5 / lengths_[0], batch_.poisson * warp, 0}, Wide3{0, warp, 0},
            Wide3{half_shear / metric_[0], half_shear / metric_[1], 1 / area_ratio_}};
  }

  /// The energy's second derivative by the metric.
  [[nodiscard]] Wide3x3 metric_stiffness(const Wide3x3& slopes, const Wide3& stiffness,
                                         Wide3 stresses) const {
    stresses[1] += batch_.poisson * stresses[0];
    const Wide shear = stresses[2] / (area_ratio_ * area_ratio_ * area_ratio_);
    const Wide between = 0.25 * shear * metric_[2];
    Wide3x3 result;
    for (int k = 0; k < 2; ++k) {
      const Wide other = metric_[1 - k];
      result[k][k] =
          (between * other - 0.5 * stresses[k] * slopes[k][k] - stresses[2] * slopes[2][k]) /
          metric_[k];
      result[k][1 - k] = between;
      result[k][2] = result[2][k] = -0.5 * shear * other;
    }
    result[2][2] = 4 * between;
    for (int k = 0; k < 3; ++k) {
      result[k] =
          result[k] + (stiffness * Wide3{slopes[0][k], slopes[1][k], slopes[2][k]}) * slopes;
    }
    return result;
  }

  /// What must be added to the energy's derivative by the metric to cancel its negative
  /// eigenvalues, which are compression. The third entry is twice the off-diagonal one.
  static Wide3 compression_in(const Wide3& tension) {
    const Wide mean = 0.5 * (tension[0] + tension[1]);
    const Wide3 deviator = tension - Wide3{mean, mean, 0};
    constexpr double tiny = 1e-100;
    const Wide radius = sqrt(deviator[0] * deviator[0] + 0.25 * deviator[2] * deviator[2] + tiny);
    const Wide larger = max(radius - mean, 0);
    const Wide smaller = max(-radius - mean, 0);
    const Wide middle = 0.5 * (larger + smaller);
    return Wide3{middle, middle, 0} + (0.5 * (smaller - larger) / radius) * deviator;
  }

  /// Adds the energy's derivative by the metric times the metric's second derivatives.
  void add_tension(const Wide3& tension, ElementHessian& hessian) const {
    HWY_UNROLL(3) for (int j = 0; j < 3; ++j) {
      HWY_UNROLL(3) for (int k = 0; k <= j; ++k) {
        const std::array<Wide, 2> u{batch_.weft_weights[j], batch_.weft_weights[k]};
        const std::array<Wide, 2> v{batch_.warp_weights[j], batch_.warp_weights[k]};
        const Wide entry =
            dot(tension, {2 * u[0] * u[1], 2 * v[0] * v[1], u[0] * v[1] + v[0] * u[1]});
        for (int axis = 0; axis < 3; ++axis) {
          hessian.at(position_of(j) + axis, position_of(k) + axis) += entry;
        }
      }
    }
  }

  const ElementBatch& batch_;
  const SpringBatch* springs_;
  Wide3 weft_;
  Wide3 warp_;
  Wide3 metric_;
  std::array<Wide, 2> lengths_;
  Wide area_ratio_;
  Wide3 strains_;
};

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
