#pragma once

#include <array>
#include <string_view>

#include "muslin/fabric.hpp"

namespace muslin {

/// The deformations that have a law of their own. Twist is always linear.
namespace mode {
enum : int { weft_stretch, warp_stretch, shear, weft_bending, warp_bending };
}  // namespace mode
inline constexpr int mode_count = 5;

template <typename Value>
using ByMode = std::array<Value, mode_count>;

constexpr bool is_warp(int mode) {
  return mode == mode::warp_stretch || mode == mode::warp_bending;
}

/// The order in which files and reports list the modes.
inline constexpr ByMode<int> modes_in_order{mode::warp_stretch, mode::weft_stretch, mode::shear,
                                            mode::warp_bending, mode::weft_bending};

/// As in a fabric file.
inline constexpr ByMode<std::string_view> mode_keys{"stretch.weft", "stretch.warp", "stretch.shear",
                                                    "bending.weft", "bending.warp"};

/// A reference to a mode's stiffness in a Fabric, constant or not.
constexpr auto& stiffness_of(auto& fabric, int mode) {
  return *std::array{&fabric.stretch.weft, &fabric.stretch.warp, &fabric.stretch.shear,
                     &fabric.bending.weft, &fabric.bending.warp}[mode];
}

}  // namespace muslin
