#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "geometry/poly_mesh.hpp"

namespace muslin {

/// A mesh through the frames of a simulation, in which it may tear. Every frame has the vertices of
/// the last, so a tear is there from the start, with its lips together.
struct MeshFrames {
  PolyMesh last;  ///< With its tears open, or else at rest.
  std::vector<Vec3> rest;
  int size = 1;
  std::function<std::vector<Vec3>(int frame)> at;
};

/// `frames` is as for PointCache; without it, the mesh is the only frame.
MeshFrames read_mesh_frames(PolyMesh rest, const std::optional<std::filesystem::path>& frames);

}  // namespace muslin
