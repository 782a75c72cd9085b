#pragma once

#include <filesystem>

#include "geometry/poly_mesh.hpp"
#include "geometry/skeleton.hpp"

namespace muslin {

bool is_gltf(const std::filesystem::path& path);

/// The triangles of a glTF or GLB file's scene, and its first animation.
class Gltf {
 public:
  explicit Gltf(const std::filesystem::path& path);

  /// At rest, node after node. Nodes, meshes and materials are its groups.
  [[nodiscard]] const PolyMesh& mesh() const { return mesh_; }
  [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }

 private:
  PolyMesh mesh_;
  Skeleton skeleton_;
};

}  // namespace muslin
