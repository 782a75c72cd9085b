#pragma once

#include "scene/prepared_scene.hpp"

namespace muslin {

/// Moves the surfaces' cloth clear of everything, and warns of what that took and what it left.
void mend_start(PreparedScene& scene, Surfaces& surfaces);

}  // namespace muslin
