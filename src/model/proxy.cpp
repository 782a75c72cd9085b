#include "model/proxy.hpp"

#include "geometry/triangle.hpp"

namespace muslin {

Surfaces Proxy::surfaces_for(const Surfaces& fine) const {
  Surfaces all = fine;
  all.mesh.positions = start;
  all.mesh.triangles = mesh.triangles;
  all.uses = first_uses(mesh);
  all.body_of = picked(fine.body_of, sources);
  all.materials = picked(fine.materials, sources);
  for (int vertex = 0; vertex < count(start); ++vertex) {
    // An edge that turns by half a radian carries an arc, which bulges by this share of it.
    constexpr double bulge = 1.0 / 16;
    all.materials[vertex].padding = bulge * coarseness[vertex];
  }
  all.cloth_points = count(start);
  all.cloth_triangles = count(mesh.triangles);
  for (int point = fine.cloth_points; point < count(fine.mesh.positions); ++point) {
    all.mesh.positions.push_back(fine.mesh.positions[point]);
    all.body_of.push_back(fine.body_of[point]);
    all.materials.push_back(fine.materials[point]);
  }
  for (int index = fine.cloth_triangles; index < count(fine.mesh.triangles); ++index) {
    for (int& point : all.mesh.triangles.emplace_back(fine.mesh.triangles[index])) {
      point += all.cloth_points - fine.cloth_points;
    }
    all.uses.push_back(fine.uses[index]);
  }
  return all;
}

}  // namespace muslin
