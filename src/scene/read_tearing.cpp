#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/describe.hpp"
#include "geometry/ripper.hpp"
#include "geometry/triangle.hpp"
#include "scene/reading.hpp"

namespace muslin {
namespace {

constexpr Quantity strain{"a strain at which cloth tears", "", "%", 1e-3, 10};
constexpr Quantity force{"a breaking force per width", "N/m", "N/m N/cm", 0.01, 1e8};
constexpr Quantity seam_share{"a share of the cloth's strength", "", "%", 0.01, 1};

/// Weft and warp; infinite for one that is not given.
Vec2 read_threads(const TomlTable& table, std::string_view key, const Quantity& kind) {
  if (!table.has_table(key)) {
    const double both = table.optional_quantity(key, kind).value_or(INFINITY);
    return {both, both};
  }
  const TomlTable threads = table.table(key);
  threads.allow({"warp", "weft"});
  return {threads.optional_quantity("weft", kind).value_or(INFINITY),
          threads.optional_quantity("warp", kind).value_or(INFINITY)};
}

Cut::Strength strength_of(const Material& material, Vec2 strains, Vec2 forces) {
  const Law& weft = material.laws[mode::weft_stretch];
  const Law& warp = material.laws[mode::warp_stretch];
  const auto [weft_slope, warp_slope, shear_slope] = material.stretch;
  Cut::Strength strength{.strains = {std::min(strains.x, strain_at(weft, forces.x / weft_slope)),
                                     std::min(strains.y, strain_at(warp, forces.y / warp_slope))}};
  if (std::isinf(strength.strains.x + strength.strains.y)) return strength;
  strength.shear = shear_slope / std::sqrt(weft_slope * elastic_force(weft, strength.strains.x) *
                                           warp_slope * elastic_force(warp, strength.strains.y));
  return strength;
}

/// A seam is an edge whose two sides differ in their vertices, their UVs or their fabric.
void weaken_seams(double strength, Scene::Cloth& cloth) {
  const WeldedMesh& welded = cloth.welded;
  std::vector<Cut::Patch>& patches = cloth.cut.patches;
  const auto side_of = [&](int index, int vertex) {
    const Triangle& triangle = welded.mesh.triangles[index];
    const auto corner = std::ranges::find(triangle, vertex) - triangle.begin();
    const Vec2 uv = patches[index].uvs ? (*patches[index].uvs)[corner] : Vec2{};
    return std::tuple(welded.sources[index].vertices[corner], uv.x, uv.y, patches[index].fabric);
  };
  std::map<std::pair<int, int>, std::pair<int, int>> first_sides;
  for (int index = 0; index < count(patches); ++index) {
    const Triangle& triangle = welded.mesh.triangles[index];
    for (int edge = 0; edge < 3; ++edge) {
      const std::pair<int, int> ends = std::minmax(triangle[next(edge)], triangle[previous(edge)]);
      const auto [other, other_edge] = first_sides.try_emplace(ends, index, edge).first->second;
      if (side_of(index, ends.first) != side_of(other, ends.first) ||
          side_of(index, ends.second) != side_of(other, ends.second)) {
        patches[index].strength.seams[edge] = patches[other].strength.seams[other_edge] = strength;
      }
    }
  }
}

int nearest_vertex(const TomlTable& table, std::string_view key, const Mesh& mesh) {
  const Vec3 point = read_vector(table, key);
  const auto nearest =
      std::ranges::min_element(mesh.positions, {}, [&](Vec3 own) { return norm(own - point); });
  if (norm(*nearest - point) > extent(mesh) / 2) {
    table.fail(key, fmt::format("that is far from the cloth, which comes nearest at {}",
                                describe(*nearest)));
  }
  return static_cast<int>(nearest - mesh.positions.begin());
}

std::vector<int> read_cut_line(const TomlTable& table, const Scene::Cloth& cloth) {
  table.allow({"from", "to", "vertices"});
  const Mesh& mesh = cloth.welded.mesh;
  std::vector<int> vertices = table.whole_numbers("vertices", 0, count(cloth.positions) - 1);
  for (int& vertex : vertices) vertex = cloth.welded.leaders[vertex];
  if (table.one_of({"from", "vertices"}) == "from") {
    vertices = {nearest_vertex(table, "from", mesh), nearest_vertex(table, "to", mesh)};
  }
  Rips trial;
  if (std::ranges::count(vertices, -1) > 0 ||
      !Ripper(mesh, trial, 0).rip_through(vertices, mesh.positions)) {
    table.fail("",
               "this cut opens nothing; it must run over one piece, from its border or for two "
               "edges at least");
  }
  return vertices;
}

}  // namespace

void read_tearing(const TomlTable& table, Scene::Cloth& cloth) {
  const Vec2 strains = read_threads(table, "tear_strain", strain);
  const Vec2 forces = read_threads(table, "tear_force", force);
  std::vector<Cut::Strength> strengths;
  for (const Material& material : materials_of(cloth.cut)) {
    strengths.push_back(strength_of(material, strains, forces));
  }
  for (Cut::Patch& patch : cloth.cut.patches) patch.strength = strengths[patch.fabric];
  if (const auto seams = table.optional_quantity("seam_strength", seam_share)) {
    if (!cloth.cut.can_tear()) {
      table.fail("seam_strength", "seam_strength needs tear_strain or tear_force");
    }
    weaken_seams(*seams, cloth);
  }
  for (const TomlTable& entry : table.tables("cuts")) {
    cloth.cuts.push_back(read_cut_line(entry, cloth));
  }
}

}  // namespace muslin
