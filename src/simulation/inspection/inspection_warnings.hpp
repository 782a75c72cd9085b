#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "simulation/inspection/inspection.hpp"

namespace muslin {

/// "frame 3", or "frames 3-8, 12 and 40-90". They must ascend, and there must be one.
std::string describe_frames(std::span<const int> frames);

/// One for each kind of finding and each pair of bodies, the gravest kinds first. `names` are those
/// of the bodies.
std::vector<std::string> inspection_warnings(std::span<const Inspection> by_frame,
                                             std::span<const std::string> names,
                                             const std::function<bool(int cloth)>& is_carried);

}  // namespace muslin
