#pragma once

#include <memory>

#include "scene/prepared_scene.hpp"

namespace muslin {

/// For the scene's model, whose start is mended. Nothing, if no cloth asks for one.
std::shared_ptr<const Proxy> make_proxy(PreparedScene& scene, const Model& model);

}  // namespace muslin
