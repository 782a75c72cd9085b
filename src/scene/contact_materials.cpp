#include "scene/contact_materials.hpp"
#include "base/statistics.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// Gas and tearing press cloth on things far harder than its weight does. Its contacts then match
/// the pull of a small strain on one cell, whose triangles have that area.
double stiffness_under_load(const Fabric& fabric, double area, double gap) {
  const Vec3 stretch = material_of(fabric).stretch;
  constexpr double strain = 0.003;
  return strain * std::min(stretch.x, stretch.y) * std::sqrt(2 * area) / gap;
}

/// Of the triangles that are cut from one fabric. There must be some.
ContactMaterial material_of_part(const PreparedScene::Cloth& cloth, const Fabric& fabric,
                                 std::span<const Triangle> triangles, const Model& model,
                                 int first) {
  const Mesh& mesh = cloth.welded.mesh;
  std::vector<int> vertices;
  for (const Triangle& own : triangles) vertices.insert(vertices.end(), own.begin(), own.end());
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  const double mass = mean(vertices, [&](int vertex) { return model.masses[first + vertex]; });
  const double gap = cloth.gap.value_or(default_gap(fabric));
  ContactMaterial material{gap, contact_stiffness(mass, gap),
                           fabric.friction.value_or(default_friction)};
  if (!cloth.chambers.empty() || cloth.cut.can_tear()) {
    const double area = mean(triangles, [&](const Triangle& own) {
      return norm(area_vector(gather(mesh.positions, own)));
    });
    material.stiffness = std::max(material.stiffness, stiffness_under_load(fabric, area, gap));
  }
  return material;
}

}  // namespace

std::vector<ContactMaterial> contact_materials(const PreparedScene::Cloth& cloth,
                                               const Model& model, int first) {
  const Mesh& mesh = cloth.welded.mesh;
  std::vector<std::vector<Triangle>> parts(cloth.cut.fabrics.size());
  for (int i = 0; i < count(mesh.triangles); ++i) {
    parts[cloth.cut.patches[i].fabric].push_back(mesh.triangles[i]);
  }
  std::vector<ContactMaterial> materials(mesh.positions.size());
  std::vector<int> uses(mesh.positions.size());
  for (int part = 0; part < count(parts); ++part) {
    if (parts[part].empty()) continue;
    const ContactMaterial own =
        material_of_part(cloth, cloth.cut.fabrics[part], parts[part], model, first);
    for (const Triangle& triangle : parts[part]) {
      for (const int vertex : triangle) {
        const double share = 1.0 / ++uses[vertex];  // A running mean.
        for (const auto value :
             {&ContactMaterial::gap, &ContactMaterial::stiffness, &ContactMaterial::friction}) {
          materials[vertex].*value += share * (own.*value - materials[vertex].*value);
        }
      }
    }
  }
  for (int vertex = 0; vertex < count(materials); ++vertex) {
    const PreparedScene::Coat& coat = cloth.friction[vertex];
    materials[vertex].friction = coat.over(materials[vertex].friction);
    materials[vertex].bare_share = coat.bare_share;
    materials[vertex].painted_friction = coat.paint;
  }
  return materials;
}

}  // namespace muslin
