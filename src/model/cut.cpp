#include "model/cut.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "fabric/irregularity.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

bool Cut::can_tear() const {
  return std::ranges::any_of(patches, [](const Patch& patch) {
    return std::isfinite(std::min(patch.strength.strains.x, patch.strength.strains.y));
  });
}

bool Cut::is_prestrained() const { return std::ranges::any_of(patches, &Patch::is_prestrained); }

Cut whole_cut(const Mesh& mesh, const Fabric& fabric) {
  Cut cut{.fabrics = {fabric}, .patches = std::vector<Cut::Patch>(mesh.triangles.size())};
  for (int triangle = 0; triangle < count(cut.patches) && !mesh.uvs.empty(); ++triangle) {
    cut.patches[triangle].uvs = gather(mesh.uvs, mesh.triangles[triangle]);
  }
  return cut;
}

std::vector<Material> materials_of(const Cut& cut) {
  std::vector<Material> materials(cut.fabrics.size());
  std::ranges::transform(cut.fabrics, materials.begin(), material_of);
  return materials;
}

Vec3 stretch_of(const Cut::Patch& patch, const std::vector<Material>& materials) {
  const auto [weft, warp, shear] = materials[patch.fabric].stretch;
  return patch.stretch * Vec3{patch.firmness.x * weft, patch.firmness.y * warp, shear};
}

std::vector<Flexure> flexures_of(const Mesh& rest, const Cut& cut,
                                 const std::vector<Material>& materials) {
  std::vector<IrregularField> fields;
  fields.reserve(cut.fabrics.size());
  for (const Fabric& fabric : cut.fabrics) fields.emplace_back(fabric.irregular);
  std::vector<Flexure> flexures(cut.patches.size());
  parallel_for(count(flexures), 1024, [&](int triangle) {
    const int fabric = cut.patches[triangle].fabric;
    const auto [a, b, c] = gather(rest.positions, rest.triangles[triangle]);
    const IrregularField::Sample own = is_irregular(cut.fabrics[fabric])
                                           ? fields[fabric].at((a + b + c) / 3)
                                           : IrregularField::Sample();
    flexures[triangle] = {cut.patches[triangle].bending * own.rigidity * materials[fabric].rigidity,
                          materials[fabric].curl + own.curl};
  });
  return flexures;
}

Vec3 warp_direction(const std::array<Vec3, 3>& corners, const Cut::Patch& patch, Vec3 normal) {
  if (patch.uvs) {
    const auto [x0, x1, x2] = corners;
    const auto [uv0, uv1, uv2] = *patch.uvs;
    const Vec3 along_v = (uv1.x - uv0.x) * (x2 - x0) - (uv2.x - uv0.x) * (x1 - x0);
    if (norm(along_v) > 0) return normalized(along_v);
  }
  constexpr double level_slope = 0.1;
  const Vec3 uphill = reject({0, 1, 0}, normal);
  return normalized(norm(uphill) > level_slope ? uphill : reject({0, 0, 1}, normal));
}

}  // namespace muslin
