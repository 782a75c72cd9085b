#include "model/tearing/tear_loads.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"

namespace muslin {

TearLoads::TearLoads(const Model& model, const Pose& pose)
    : model_(model), pose_(pose), by_vertex_(model.mesh.positions.size()) {
  std::vector<double> areas(by_vertex_.size());
  by_triangle_.reserve(model.mesh.triangles.size());
  for (int index = 0; index < count(model.mesh.triangles); ++index) {
    Vec3 strains =
        thread_strains(model.rest[index], gather(pose.positions, model.mesh.triangles[index]));
    // The weft's load comes of its strain beyond the contraction that the warp causes.
    strains.x += model.materials[model.cut.patches[index].fabric].poisson * strains.y;
    const Cut::Strength& strength = model.cut.patches[index].strength;
    const Vec3 load =
        by_triangle_.emplace_back(Vec3{strains.x / strength.strains.x,
                                       strains.y / strength.strains.y, strength.shear * strains.z});

    const double principal = (load.x + load.y) / 2 + norm(Vec2{(load.x - load.y) / 2, load.z});
    const double area = model.rest[index].area;
    for (const int vertex : model.mesh.triangles[index]) {
      by_vertex_[vertex] += area * principal;
      areas[vertex] += area;
    }
  }
  for (int vertex = 0; vertex < count(areas); ++vertex) by_vertex_[vertex] /= areas[vertex];
}

Mat3 TearLoads::tensor(int triangle) const {
  const std::array<Vec3, 2> tangents = thread_tangents(
      model_.rest[triangle], gather(pose_.positions, model_.mesh.triangles[triangle]));
  const Vec3 weft = normalized(tangents[0]);
  const Vec3 warp = normalized(tangents[1]);
  const auto [x, y, z] = by_triangle_[triangle];
  return outer(weft, x * weft + z * warp) + outer(warp, y * warp + z * weft);
}

double TearLoads::on_seam(int triangle, int edge) const {
  const double share = model_.cut.patches[triangle].strength.seams[edge];
  if (share == 1) return 0;
  const auto now = gather(pose_.positions, model_.mesh.triangles[triangle]);
  const Vec3 across = normalized(cross(area_vector(now), now[previous(edge)] - now[next(edge)]));
  return dot(across, tensor(triangle) * across) / share;
}

double TearLoads::highest() const {
  double load = std::ranges::max(by_vertex_);
  for (int i = 0; i < 3 * count(by_triangle_); ++i) load = std::max(load, on_seam(i / 3, i % 3));
  return load;
}

}  // namespace muslin
