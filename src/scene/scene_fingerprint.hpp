#pragma once

#include <cstdint>

#include "muslin/scene.hpp"

namespace muslin {

/// Of all in a scene that its frames depend on, but for the contents of its animations' files.
std::uint64_t fingerprint(const Scene& scene);

}  // namespace muslin
