#include "contact/surfaces.hpp"

#include "geometry/triangle.hpp"

namespace muslin {

void Surfaces::add(const Mesh& part, const Body& body) {
  const int first = count(mesh.positions);
  mesh.positions.insert(mesh.positions.end(), part.positions.begin(), part.positions.end());
  for (const auto [a, b, c] : part.triangles) {
    mesh.triangles.push_back({first + a, first + b, first + c});
  }
  const std::vector<FirstUses> own_uses = first_uses(part);
  uses.insert(uses.end(), own_uses.begin(), own_uses.end());
  body_of.resize(mesh.positions.size(), count(bodies));
  bodies.push_back(body);
  if (body.gap > 0) {
    cloth_points = count(mesh.positions);
    cloth_triangles = count(mesh.triangles);
  }
}

TrianglePairs::TrianglePairs(const Surfaces& surfaces)
    : surfaces_(surfaces), several_cloths_(surfaces.body_of[surfaces.cloth_points - 1] > 0) {
  for (const Triangle& triangle : surfaces.mesh.triangles) {
    boxes_.push_back(bounds(gather(surfaces.mesh.positions, triangle)));
  }
  cloth_ = Bvh(std::span(boxes_).first(surfaces.cloth_triangles));
  colliders_ = Bvh(std::span(boxes_).subspan(surfaces.cloth_triangles));
}

void TrianglePairs::refit(const std::vector<Box3>& point_boxes) {
  for (int index = 0; index < count(boxes_); ++index) {
    const auto [a, b, c] = surfaces_.mesh.triangles[index];
    boxes_[index] = merged(merged(point_boxes[a], point_boxes[b]), point_boxes[c]);
  }
  cloth_.refit(std::span(boxes_).first(surfaces_.cloth_triangles));
  colliders_.refit(std::span(boxes_).subspan(surfaces_.cloth_triangles));
}

}  // namespace muslin
