#pragma once

#include <vector>
#include "render/interaction.hpp"
#include "render/ray_scene.hpp"

namespace muslin {

/// A diffuse mesh, smooth but for its creases.
class MatteSolid {
 public:
  MatteSolid(Mesh mesh, Rgb colour);

  void add_to(RayScene& scene) const { scene.add_mesh(mesh_); }
  [[nodiscard]] Interaction interaction(const Ray& ray, const RayScene::Hit& hit) const;

 private:
  Mesh mesh_;
  Rgb colour_;
  std::vector<std::array<Vec3, 3>> normals_;  // By triangle and corner.
};

}  // namespace muslin
