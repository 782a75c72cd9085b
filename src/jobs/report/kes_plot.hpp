#pragma once

#include <span>
#include <string>

#include "fabric/input_curve.hpp"

namespace muslin {

/// A whole SVG file: a simulated curve over its input, which may be empty, in KES's units.
std::string kes_plot(std::string_view title, const CurveKind& kind, std::span<const Vec2> simulated,
                     const InputCurve& input);

/// With a heading that `fabric import` reads.
std::string curve_csv(const CurveKind& kind, std::string_view direction,
                      std::span<const Vec2> curve);

}  // namespace muslin
