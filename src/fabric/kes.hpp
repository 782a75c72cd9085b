#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/math.hpp"

namespace muslin {

// The standard conditions of the Kawabata Evaluation System (Kawabata 1980).
namespace kes {
inline constexpr double degree = pi / 180;
inline constexpr double gf_per_cm = 0.980665;  ///< N/m
inline constexpr double load = 500 * gf_per_cm;
inline constexpr double largest_angle = 8 * degree;
inline constexpr double small_angle = 0.5 * degree;  ///< Of 2HG. G is the slope from here
inline constexpr double slope_angle = 2.5 * degree;  ///< to here.
inline constexpr double large_angle = 5 * degree;    ///< Of 2HG5.
inline constexpr double largest_curvature = 250;     ///< 1/m
inline constexpr double small_curvature = 50;        ///< B is the slope from here
inline constexpr double large_curvature = 150;       ///< to here.
inline constexpr double width_curvature = 100;       ///< Of 2HB.
}  // namespace kes

/// By the key of a symbol, in SI.
using KesValues = std::vector<std::pair<std::string_view, double>>;

/// The strains at which a test turns, and the last. The tensile test goes out and back; the others
/// go to both sides, and on to close their loop.
std::vector<double> kes_turns(int mode, double largest);

/// What the instrument would print for a curve along those turns.
KesValues read_kes(int mode, std::span<const Vec2> curve);

double value_of(const KesValues& values, std::string_view key);

}  // namespace muslin
