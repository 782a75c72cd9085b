#pragma once

#include "scene/prepared_scene.hpp"

namespace muslin {

/// Warns of cloth that starts behind a plane, wholly inside a closed collider, or far from every
/// collider but the planes.
void warn_of_placement(PreparedScene& scene);

}  // namespace muslin
