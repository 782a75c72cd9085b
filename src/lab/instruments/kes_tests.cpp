#include <fmt/core.h>

#include <algorithm>

#include "fabric/fabric.hpp"
#include "fabric/kes.hpp"
#include "fabric/lab_data.hpp"
#include "lab/instruments/clamps.hpp"
#include "lab/instruments/kes_tests.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr int steps_to_load = 100;
constexpr double longest_step = 0.005;
constexpr double largest_extension = 5;
constexpr int steps_per_leg = 80;

/// In steps that are short both in strain and in force. The last lands on the load.
std::vector<Vec2> pull_to(double load, Clamps& clamps) {
  std::vector<Vec2> curve{{}};
  double step = 1e-7;
  while (curve.back().y < load * (1 - 1e-5) && curve.back().x < largest_extension) {
    const Vec2 last = curve.back();
    const double force = clamps.try_strain(last.x + step);
    const double slope = std::max(force - last.y, 1e-9 * load) / step;
    if (force > load * (1 + 1e-5)) {
      step = (load - last.y) / slope;
      continue;
    }
    clamps.keep();
    curve.push_back({last.x + step, force});
    step = std::min({load / steps_to_load / slope, longest_step, std::max(8 * step, 1e-5),
                     std::max(0.1 * curve.back().x, 1e-4)});
  }
  return curve;
}

/// Until the specimen is slack.
void let_back(Clamps& clamps, std::vector<Vec2>& curve) {
  constexpr int parts = 3;  // Of each step out, since the limit of friction lags by a step.
  for (int i = parts * (count(curve) - 1) - 1; i >= 0 && curve.back().y > 0; --i) {
    const Vec2 last = curve.back();
    const double strain =
        std::lerp(curve[i / parts].x, curve[i / parts + 1].x, 1.0 * (i % parts) / parts);
    const Vec2 next{strain, clamps.try_strain(strain)};
    clamps.keep();
    curve.push_back(next.y > 0 ? next
                               : Vec2{std::lerp(last.x, next.x, last.y / (last.y - next.y)), 0});
  }
}

std::vector<Vec2> cycle(int mode, double largest, Clamps& clamps) {
  std::vector<Vec2> curve{{0, clamps.try_strain(0)}};
  for (const double turn : kes_turns(mode, largest)) {
    const double start = curve.back().x;
    for (int step = 1; step <= steps_per_leg; ++step) {
      const double strain = std::lerp(start, turn, 1.0 * step / steps_per_leg);
      curve.push_back({strain, clamps.try_strain(strain)});
      clamps.keep();
    }
  }
  return curve;
}

KesTest read_out(int mode, std::vector<Vec2> curve, const Clamps& clamps) {
  KesTest test{.curve = std::move(curve), .converged = clamps.converged()};
  for (const auto& [key, value] : read_kes(mode, test.curve)) {
    const LabSymbol& symbol = lab_symbol(key);
    test.values[std::string(symbol.name())] = value / unit_size(symbol.quantity.si_unit);
  }
  if (!test.converged) test.warnings.emplace_back("the solver missed its tolerance in a step");
  return test;
}

void warn_if_beyond_curve(const Fabric& fabric, int mode, double load, KesTest& test) {
  if (!fabric.lab || fabric.lab->record.curves[mode].empty()) return;
  const double measured = std::ranges::max(fabric.lab->record.curves[mode], {}, &Vec2::y).y;
  if (measured > 0.9 * load) return;
  test.warnings.push_back(
      fmt::format("the measured curve ends at {}; beyond that the law goes on straight",
                  format_quantity(measured, "gf/cm", 3)));
}

}  // namespace

std::optional<int> mode_of(KesKind kind, Direction direction) {
  if (direction == Direction::bias) return std::nullopt;
  if (kind == KesKind::shear) return mode::shear;
  const int weft = kind == KesKind::tensile ? mode::weft_stretch : mode::weft_bending;
  return direction == Direction::warp ? weft + 1 : weft;
}

KesTest tensile_test(const Fabric& fabric, const TensileSettings& settings) {
  check(fabric);
  const double load = settings.load.value_or(fabric.lab ? fabric.lab->record.load() : kes::load);
  check_plausible("load", load, quantities::load);
  check_plausible("the specimen's width", settings.width, quantities::clamped_side);
  check_plausible("the specimen's length", settings.length, quantities::clamped_side);
  Clamps clamps = Clamps::tensile(fabric, settings);
  std::vector<Vec2> curve = pull_to(load, clamps);
  const Vec2 peak = curve.back();
  let_back(clamps, curve);
  KesTest test = read_out(mode::warp_stretch, std::move(curve), clamps);
  if (peak.x >= largest_extension) {
    test.warnings.push_back(fmt::format("the test turned back at {} and {}, short of its load",
                                        format_quantity(peak.x, "%", 2),
                                        format_quantity(peak.y, "gf/cm", 3)));
  }
  if (const auto mode = mode_of(KesKind::tensile, settings.direction)) {
    warn_if_beyond_curve(fabric, *mode, load, test);
  }
  return test;
}

KesTest shear_test(const Fabric& fabric, Direction direction) {
  check(fabric);
  if (direction == Direction::bias) {
    throw Error("a shear test runs along the warp or the weft; on the bias, use a tensile test");
  }
  Clamps clamps = Clamps::shear(fabric, direction);
  std::vector<Vec2> curve = cycle(mode::shear, kes::largest_angle, clamps);
  for (Vec2& point : curve) point.y /= std::cos(point.x);  // The force along the clamp.
  return read_out(mode::shear, std::move(curve), clamps);
}

KesTest bend_test(const Fabric& fabric, Direction direction) {
  check(fabric);
  Clamps clamps = Clamps::bend(fabric, direction);
  std::vector<Vec2> curve = cycle(mode::warp_bending, kes::largest_curvature, clamps);
  return read_out(mode::warp_bending, std::move(curve), clamps);
}

}  // namespace muslin
