#include "model/gas.hpp"

#include <algorithm>

namespace muslin {
namespace {

constexpr double discharge = 0.61;     // Of a sharp-edged orifice.
constexpr double usual_density = 1.2;  // kg/m3
constexpr double highest_pressure = 1e6;

// The most gas that a pump moves in a second, in volumes of a sphere with the cloth's area.
constexpr double pump_flow = 10;  // Of a pump for a pressure, into an empty cloth.
constexpr double volume_flow = 4;

double sphere_volume(const Chamber& chamber) {
  return std::pow(chamber.area, 1.5) / (6 * std::sqrt(pi));
}

/// Boyle's law, for gas that has this product of absolute pressure and volume.
PressureLaw sealed_law(const Chamber& chamber, double product, double volume) {
  const double safe = std::max(volume, 1e-4 * sphere_volume(chamber));
  const double absolute = std::min(product / safe, highest_pressure);
  return {volume, absolute - ambient_pressure, absolute / safe};
}

/// Gas leaves at discharge * area * sqrt(2 p / density), taken as linear in p around its last
/// value.
PressureLaw leaking_law(const Chamber& chamber, GasState last, double volume, double area,
                        double step) {
  // Through so wide a tear, the pressure inside is the ambient one at once.
  if (area > 0.1 * chamber.area || std::min(volume, last.volume) < 0.01 * sphere_volume(chamber)) {
    return {volume, 0, 0};
  }
  const PressureLaw law =
      sealed_law(chamber, (ambient_pressure + last.pressure) * last.volume, volume);
  constexpr double least_pressure = 1;
  const double density = std::max(chamber.gas.density.value_or(usual_density), 0.01);
  const double conductance =
      discharge * area *
      std::sqrt(2 / (density * std::max(std::abs(last.pressure), least_pressure)));
  const double easing = 1 + law.stiffness * conductance * step;
  return {volume, law.pressure / easing, law.stiffness / easing};
}

}  // namespace

double Gas::value_at(double time) const {
  const auto after = std::ranges::upper_bound(keys, time, {}, &Vec2::x);
  if (after == keys.begin()) return after->y;
  const Vec2 before = *std::prev(after);
  if (after == keys.end()) return before.y;
  return std::lerp(before.y, after->y, (time - before.x) / (after->x - before.x));
}

void Chamber::enclose(const std::vector<Triangle>& all_triangles) {
  std::vector<Triangle> faces;
  for (int i = 0; i < count(triangles); ++i) {
    Triangle& face = faces.emplace_back(all_triangles[triangles[i]]);
    if (inward[i]) std::swap(face[1], face[2]);
  }
  enclosure = Enclosure(std::move(faces));
}

PressureLaw pressure_law(const Chamber& chamber, GasState last, double volume,
                         std::span<const Vec3> points, double end_time, double step) {
  if (chamber.torn) {
    return leaking_law(chamber, last, volume, chamber.enclosure.open_area(points), step);
  }
  const double value = chamber.gas.value_at(end_time);
  const double full = sphere_volume(chamber);
  if (chamber.gas.kind == Gas::Kind::sealed) {
    return sealed_law(chamber, (ambient_pressure + value) * chamber.start_volume, volume);
  }
  if (chamber.gas.kind == Gas::Kind::held) {
    return {volume, value, std::max(std::abs(value), 1.0) / (pump_flow * full * step)};
  }
  // The pressure of the last step is corrected by a spring that is stiff beside the cloth's
  // inertia.
  const double most = volume_flow * full * step;
  const double shortfall = std::clamp(value * chamber.start_volume - volume, -most, most);
  const double stiffness =
      std::max(ambient_pressure / full, 30 * chamber.mass / square(chamber.area * step));
  return {volume,
          std::clamp(last.pressure, -ambient_pressure, highest_pressure) + stiffness * shortfall,
          stiffness};
}

Vec3 buoyancy(const Chamber& chamber, double air_density, Vec3 gravity) {
  return (chamber.torn ? 0 : chamber.gas.density.value_or(air_density) - air_density) * gravity;
}

}  // namespace muslin
