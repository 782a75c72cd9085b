#pragma once

#include <optional>
#include <vector>

#include "geometry/enclosure.hpp"

namespace muslin {

inline constexpr double ambient_pressure = 101325;  ///< Pa

/// What fills a closed cloth. Pressures are above the ambient.
struct Gas {
  enum class Kind {
    sealed,  ///< At a constant temperature. Its value is the pressure at the starting volume.
    held,    ///< At a pressure, by a pump.
    volume,  ///< At a multiple of the starting volume.
  };

  /// Linear between the keys, and held before and after them.
  [[nodiscard]] double value_at(double time) const;

  Kind kind = Kind::sealed;
  std::vector<Vec2> keys;         ///< Time and value.
  std::optional<double> density;  ///< kg/m3; that of the air around, by default.
};

/// One closed piece of cloth.
struct Chamber {
  /// Makes the enclosure from the model's triangles as they are now.
  void enclose(const std::vector<Triangle>& all_triangles);

  Gas gas;
  std::vector<int> triangles;
  std::vector<bool> inward;  ///< By those: whether its normal points in.
  double start_volume = 0;   ///< m3
  double area = 0;           ///< m2
  double mass = 0;           ///< Of its cloth, kg.
  Enclosure enclosure;
  bool torn = false;  ///< Then its holes leak, and any pump has stopped.
};

struct GasState {
  double pressure = 0;
  double volume = 0;
};

/// The pressure at the end of one step, which is linear in the volume then.
struct PressureLaw {
  [[nodiscard]] double at(double end_volume) const {
    return pressure - stiffness * (end_volume - volume);
  }
  [[nodiscard]] double energy(double end_volume) const {
    return (volume - end_volume) * (pressure + at(end_volume)) / 2;
  }

  double volume = 0;  ///< At the step's start.
  double pressure = 0;
  double stiffness = 0;  ///< Pa/m3
};

/// `last` is how the step before ended, and the points are those at this one's start.
PressureLaw pressure_law(const Chamber& chamber, GasState last, double volume,
                         std::span<const Vec3> points, double end_time, double step);

/// How the pressure inside gains on that outside, Pa/m. It lifts a light gas.
Vec3 buoyancy(const Chamber& chamber, double air_density, Vec3 gravity);

}  // namespace muslin
