#include "lab/instruments/bias_fit.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/roots.hpp"
#include "base/solve.hpp"
#include "fabric/curve_fit.hpp"
#include "fabric/kes.hpp"
#include "fabric/material.hpp"
#include "geometry/grid.hpp"
#include "lab/instruments/clamps.hpp"

namespace muslin {
namespace {

constexpr int bias_samples = 10;
constexpr int most_rounds = 20;
constexpr double widest_angle = 70 * kes::degree;

/// The force is G a (1 + (a / lock)^n) at an angle a. These are the logarithms of G, lock and n.
using Shape = Vec3;
using Misses = std::array<double, bias_samples>;

/// Up to a force, or else to the widest angle.
std::vector<Vec2> curve_of(Shape shape, double largest_force) {
  const auto force_at = [&](double angle) {
    return std::exp(shape.x) * angle * (1 + std::pow(angle / std::exp(shape.y), std::exp(shape.z)));
  };
  const double widest =
      root_between(0, widest_angle, [&](double angle) { return force_at(angle) - largest_force; });
  constexpr int points = 60;
  std::vector<Vec2> curve;
  for (const double angle : evenly_spaced(0, widest, points)) {
    curve.push_back({angle, force_at(angle)});
  }
  return curve;
}

Shape bounded(Shape shape) {
  return {std::clamp(shape.x, -1.0, 9.0), std::clamp(shape.y, -3.0, 1.0),
          std::clamp(shape.z, 0.0, 3.0)};
}

double squared(const Misses& misses) {
  double sum = 0;
  for (const double miss : misses) sum += square(miss);
  return sum;
}

class Fitter {
 public:
  Fitter(const Fabric& fabric, const LabRecord& record, const TensileSettings& specimen,
         std::span<const Vec2> measured)
      : fabric_(fabric),
        record_(record),
        specimen_(specimen),
        target_(fit_curve(mode::warp_stretch, measured).law),
        largest_(std::ranges::max(measured, {}, &Vec2::x).x),
        peak_(elastic_force(target_, largest_)) {}

  /// Levenberg and Marquardt's method.
  [[nodiscard]] BiasFit fit() const {
    // At a small strain, a strip on the bias is four times as stiff as the fabric is in shear.
    Shape shape = bounded({std::log(target_.pieces[0].slope / 4), -0.5, 1.5});
    Misses misses = misses_of(shape);
    double damping = 1e-3;
    for (int round = 0; round < most_rounds && damping < 10; ++round) {
      const Shape trial = bounded(shape + step_from(shape, misses, damping));
      const Misses own = misses_of(trial);
      const double gain = 1 - squared(own) / squared(misses);
      damping *= gain > 0 ? 0.3 : 10;
      if (!(gain > 0)) continue;
      shape = trial;
      misses = own;
      if (gain < 0.005) break;
    }
    BiasFit result{.shear_curve = with_return(curve_of(shape, peak_ / 2))};
    for (int i = 0; i < bias_samples; ++i) {
      result.worst_miss = std::max(result.worst_miss, std::abs(misses[i]) * scale_at(i) / peak_);
    }
    return result;
  }

 private:
  /// Closer together where the curve is steep.
  [[nodiscard]] double strain_of(int sample) const {
    return largest_ * (1 - std::pow(1 - (sample + 1.0) / bias_samples, 1.5));
  }

  /// Small loads decide a drape, so a miss counts for more there.
  [[nodiscard]] double scale_at(int sample) const {
    return std::min(elastic_force(target_, strain_of(sample)) + 0.1 * peak_, 0.2 * peak_);
  }

  [[nodiscard]] Misses misses_of(Shape shape) const {
    LabRecord record = record_;
    record.curves[mode::shear] = curve_of(shape, peak_ / 2);
    Clamps clamps = Clamps::tensile(without_hysteresis(with_lab(fabric_, record)), specimen_);
    Misses misses{};
    for (int i = 0; i < bias_samples; ++i) {
      misses[i] =
          (clamps.try_strain(strain_of(i)) - elastic_force(target_, strain_of(i))) / scale_at(i);
      clamps.keep();
    }
    return misses;
  }

  [[nodiscard]] Shape step_from(Shape shape, const Misses& misses, double damping) const {
    constexpr double nudge = 0.05;
    std::array<Misses, 3> nudged{};
    parallel_for(3, 1, [&](int k) { nudged[k] = misses_of(shape + scaling(nudge)[k]); });
    Mat3 normal = scaling(damping);
    Vec3 downhill;
    for (int i = 0; i < bias_samples; ++i) {
      const Vec3 slope =
          Vec3{nudged[0][i] - misses[i], nudged[1][i] - misses[i], nudged[2][i] - misses[i]} /
          nudge;
      normal = normal + outer(slope, slope);
      downhill += -misses[i] * slope;
    }
    return solved(normal, downhill);
  }

  /// Shear is taken to lose the share of its force that the bias test lost.
  [[nodiscard]] std::vector<Vec2> with_return(std::vector<Vec2> curve) const {
    for (int i = count(curve) - 2; i >= 0; --i) {
      curve.push_back({curve[i].x, (1 - target_.loss) * curve[i].y});
    }
    return curve;
  }

  const Fabric& fabric_;
  const LabRecord& record_;
  const TensileSettings& specimen_;
  Law target_;
  double largest_;
  double peak_;
};

}  // namespace

BiasFit fit_shear_to_bias(const Fabric& fabric, const LabRecord& record,
                          const TensileSettings& specimen, std::span<const Vec2> measured) {
  return Fitter(fabric, record, specimen, measured).fit();
}

}  // namespace muslin
