#include "collision/surfaces.hpp"

#include <algorithm>
#include <cassert>

namespace muslin {

void Surfaces::add(const Mesh& part, std::span<const ContactMaterial> by_point, const Body& body) {
  const int first = count(mesh.positions);
  mesh.positions.insert(mesh.positions.end(), part.positions.begin(), part.positions.end());
  for (const auto [a, b, c] : part.triangles) {
    mesh.triangles.push_back({first + a, first + b, first + c});
  }
  const std::vector<FirstUses> own_uses = first_uses(part);
  uses.insert(uses.end(), own_uses.begin(), own_uses.end());
  body_of.resize(mesh.positions.size(), count(bodies));
  bodies.push_back(body);
  materials.insert(materials.end(), by_point.begin(), by_point.end());
  if (by_point[0].gap > 0) {
    assert(cloths + 1 == count(bodies));
    ++cloths;
    cloth_points = count(mesh.positions);
    cloth_triangles = count(mesh.triangles);
  }
}

std::span<const Vec3> Surfaces::collider_points(int collider) const {
  const auto [first, end] =
      std::equal_range(body_of.begin() + cloth_points, body_of.end(), cloths + collider);
  return std::span(mesh.positions).subspan(first - body_of.begin(), end - first);
}

std::span<const Triangle> Surfaces::collider_triangles(int collider) const {
  const std::span all = std::span(mesh.triangles).subspan(cloth_triangles);
  const auto body_at_corner = [&](const Triangle& own) { return body_of[own[0]]; };
  return {std::ranges::lower_bound(all, cloths + collider, {}, body_at_corner),
          std::ranges::upper_bound(all, cloths + collider, {}, body_at_corner)};
}

bool is_exempt(const Surfaces& surfaces, const std::array<int, 4>& points, int first_side,
               std::span<const Exemption> exemptions) {
  bool all_held = true;
  bool has_collider = false;
  bool from_colliders = false;
  std::array<bool, 2> from_cloth{};
  for (int i = 0; i < 4; ++i) {
    has_collider = has_collider || points[i] >= count(exemptions);
    if (points[i] >= count(exemptions)) continue;
    const Exemption& own = exemptions[points[i]];
    all_held = all_held && own.held;
    from_colliders = from_colliders || own.from_colliders;
    if (own.from_cloth) from_cloth[i < first_side ? 0 : 1] = true;
  }
  if (all_held && !surfaces.body_at(std::ranges::max(points)).has_mass) return true;
  return has_collider ? from_colliders : from_cloth[0] && from_cloth[1];
}

}  // namespace muslin
