#pragma once

#include <span>
#include "formats/mesh/gltf/gltf_data.hpp"
#include "geometry/skeleton.hpp"

namespace muslin {

/// Gives the file's skeleton the tracks of the named animations; one without a name is called by
/// its number. Without names, all play that move something. Throws Error if two of those move the
/// same object, or if there is none.
void play_clips(GltfData& data, std::span<const std::string> names, Skeleton& skeleton);

}  // namespace muslin
