#pragma once

#include "render/lights.hpp"
#include "render/sampler.hpp"
#include "render/stage.hpp"

namespace muslin {

struct PathResult {
  Rgb light;
  Rgb albedo;  ///< Of the first thing that it meets.
  Vec3 normal;
};

/// Follows light back from the camera, sampling both the lights and the scattering at each
/// interaction.
PathResult trace_path(const Stage& stage, const Lights& lights, const Ray& ray, int bounces,
                      Sampler& sampler);

}  // namespace muslin
