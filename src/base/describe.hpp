#pragma once

#include <fmt/core.h>

#include <string>

#include "muslin/vector.hpp"

namespace muslin {

inline std::string describe(Vec3 place) {
  return fmt::format("[{:.3f}, {:.3f}, {:.3f}] m", place.x, place.y, place.z);
}

}  // namespace muslin
