#include "model/tearing/tear_loads.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"

namespace muslin {

TearLoads::TearLoads(const Model& model, const Pose& pose, StrainTrust trust)
    : model_(model), pose_(pose), by_vertex_(model.mesh.positions.size()) {
  const Strains strains = model.shell.strains(pose);

  std::vector<double> areas(by_vertex_.size());
  by_triangle_.reserve(model.mesh.triangles.size());
  for (int index = 0; index < count(model.mesh.triangles); ++index) {
    const auto strain = [&](int kind) {
      return strains[index / lane_count][kind][index % lane_count];
    };
    const auto believed = [&](int kind) {
      const double own = strain(kind) * (trust.shares.empty() ? 1 : trust.shares[index]);
      return own - 0.99 * std::max(own - trust.largest, 0.0);
    };
    const Cut::Strength& strength = model.cut.patches[index].strength;
    const Vec3 load = by_triangle_.emplace_back(Vec3{believed(0) / strength.strains.x,
                                                     believed(1) / strength.strains.y,
                                                     strength.shear * strain(2)});

    const double principal = (load.x + load.y) / 2 + norm(Vec2{(load.x - load.y) / 2, load.z});
    const double area =
        norm(area_vector(gather(model.mesh.positions, model.mesh.triangles[index])));
    for (const int vertex : model.mesh.triangles[index]) {
      by_vertex_[vertex] += area * principal;
      areas[vertex] += area;
    }
  }
  for (int vertex = 0; vertex < count(areas); ++vertex) by_vertex_[vertex] /= areas[vertex];
}

Mat3 TearLoads::tensor(int triangle) const {
  const auto rest = gather(model_.mesh.positions, model_.mesh.triangles[triangle]);
  const auto now = gather(pose_.positions, model_.mesh.triangles[triangle]);
  const Vec3 normal = normalized(area_vector(rest));
  const auto carried = [&](Vec3 direction) {
    Vec3 sum;
    for (int i = 1; i < 3; ++i) {
      sum += dot(cross(normal, rest[previous(i)] - rest[next(i)]), direction) * (now[i] - now[0]);
    }
    return normalized(sum);
  };
  const Vec3 warp_at_rest = warp_direction(rest, model_.cut.patches[triangle], normal);
  const Vec3 warp = carried(warp_at_rest);
  const Vec3 weft = carried(cross(warp_at_rest, normal));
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
