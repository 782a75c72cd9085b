#pragma once

#include "scene/prepared_scene.hpp"

namespace muslin {

/// A cup that is set on a table must rise by the gaps of the cloth that lies there. This lifts each
/// body so, by a few gaps at most. The surfaces are mended, and have no bodies yet.
void lift_bodies(const Surfaces& surfaces, PreparedScene& scene);

/// Of those that start far inside a collider or each other.
void warn_of_overlaps(const Model& model, PreparedScene& scene);

}  // namespace muslin
