#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <variant>

#include "base/describe.hpp"
#include "base/units.hpp"
#include "geometry/smoother.hpp"
#include "geometry/triangle.hpp"
#include "geometry/triangle_tree.hpp"
#include "scene/preparing.hpp"

namespace muslin {
namespace {

Vec2 uv_at(const PreparedScene::Cloth& cloth, int triangle, int vertex) {
  const Triangle& corners = cloth.welded.mesh.triangles[triangle];
  const auto& uvs = cloth.cut.patches[triangle].uvs;
  return uvs ? (*uvs)[std::ranges::find(corners, vertex) - corners.begin()] : Vec2{};
}

/// The edges whose two sides differ in their UVs or their fabric.
std::vector<Edge> seams_of(const PreparedScene::Cloth& cloth) {
  std::map<Edge, int> first_sides;
  std::vector<Edge> seams;
  for (int i = 0; i < 3 * count(cloth.cut.patches); ++i) {
    const int own = i / 3;
    const Triangle& triangle = cloth.welded.mesh.triangles[own];
    const auto [a, b] = std::minmax(triangle[i % 3], triangle[next(i % 3)]);
    const int other = first_sides.try_emplace({a, b}, own).first->second;
    if (cloth.cut.patches[own].fabric != cloth.cut.patches[other].fabric ||
        uv_at(cloth, own, a) != uv_at(cloth, other, a) ||
        uv_at(cloth, own, b) != uv_at(cloth, other, b)) {
      seams.push_back({a, b});
    }
  }
  std::ranges::sort(seams);
  return seams;
}

Proxy simplified(const PreparedScene::Cloth& cloth, double spacing) {
  const Mesh& mesh = cloth.welded.mesh;
  Outlines outlines{.pinned = std::vector<bool>(mesh.positions.size()),
                    .seams = seams_of(cloth),
                    .speck = std::min(spacing, diagonal(bounds(mesh.positions)) / 16) / 3};
  for (const auto& [pin, collider] : cloth.pins) {
    for (const int vertex : pin.vertices) outlines.pinned[vertex] = true;
  }
  constexpr double nearest = 0.85;  // Vertices at least so far apart average the spacing.
  Simplified simple = simplify({.positions = faired(mesh, spacing), .triangles = mesh.triangles},
                               std::vector(mesh.positions.size(), nearest * spacing), outlines);
  Proxy proxy{
      .mesh = std::move(simple.mesh), .sources = simple.sources, .ties = std::move(simple.ties)};
  const std::vector<std::vector<int>> fans = triangles_at(mesh);
  for (const int source : simple.triangle_sources) {
    const Triangle corners = gather(proxy.sources, proxy.mesh.triangles[count(proxy.patches)]);
    auto& uvs = proxy.patches.emplace_back(Proxy::Patch{source, cloth.cut.patches[source].uvs}).uvs;
    if (!uvs) continue;
    // A corner on a seam has a UV on each side. This triangle's is nearest to where it grew from.
    const Vec2 middle = blend(*uvs, {1.0 / 3, 1.0 / 3, 1.0 / 3});
    for (int i = 0; i < 3; ++i) {
      const auto distance = [&](int beside) {
        return norm(uv_at(cloth, beside, corners[i]) - middle);
      };
      (*uvs)[i] = uv_at(cloth, std::ranges::min(fans[corners[i]], {}, distance), corners[i]);
    }
  }
  return proxy;
}

/// The UVs of a triangle of the cloth, carried on to other places in its plane.
std::array<Vec2, 3> extended_uvs(const std::array<Vec3, 3>& corners, const std::array<Vec2, 3>& uvs,
                                 const std::array<Vec3, 3>& places) {
  const Vec3 by_u = gradient(corners, {uvs[0].x, uvs[1].x, uvs[2].x});
  const Vec3 by_v = gradient(corners, {uvs[0].y, uvs[1].y, uvs[2].y});
  std::array<Vec2, 3> own;
  for (int i = 0; i < 3; ++i) {
    own[i] = uvs[0] + Vec2{dot(by_u, places[i] - corners[0]), dot(by_v, places[i] - corners[0])};
  }
  return own;
}

/// A mesh that lies where the cloth does takes its fabric and its grain from the nearest place.
Proxy fitted(const PreparedScene::Cloth& cloth, Mesh coarse, const SceneKey& key) {
  const Mesh& mesh = cloth.welded.mesh;
  const double reach = diagonal(bounds(mesh.positions)) / 10;
  const auto foot_of = [&](const TriangleTree& tree, Vec3 place) {
    if (const std::optional<Foot> foot = tree.nearest(place, reach)) return *foot;
    key.fail(fmt::format(
        "the proxy and the cloth are over {} apart near {}; it needs the mesh's place and units",
        format_quantity(reach, "cm", 2), describe(place)));
  };
  const TriangleTree fine_tree(mesh);
  const TriangleTree coarse_tree(coarse);
  Proxy proxy;
  for (const Vec3 place : coarse.positions) {
    const Foot foot = foot_of(fine_tree, place);
    const auto corner = std::ranges::max_element(foot.weights) - foot.weights.begin();
    proxy.sources.push_back(mesh.triangles[foot.triangle][corner]);
  }
  for (const Vec3 place : mesh.positions) {
    const Foot foot = foot_of(coarse_tree, place);
    proxy.ties.push_back({coarse.triangles[foot.triangle], foot.weights});
  }
  for (Triangle& triangle : coarse.triangles) {
    const int source = foot_of(fine_tree, centre(gather(coarse.positions, triangle))).triangle;
    const auto corners = gather(mesh.positions, mesh.triangles[source]);
    if (dot(area_vector(corners), area_vector(gather(coarse.positions, triangle))) < 0) {
      std::swap(triangle[1], triangle[2]);
    }
    auto& uvs = proxy.patches.emplace_back(Proxy::Patch{source, cloth.cut.patches[source].uvs}).uvs;
    if (uvs) uvs = extended_uvs(corners, *uvs, gather(coarse.positions, triangle));
  }
  proxy.mesh = std::move(coarse);
  return proxy;
}

}  // namespace

void prepare_proxy(const Scene::Cloth& given, int index, PreparedScene& scene,
                   const SceneKey& key) {
  if (given.proxy.index() == 0 || scene.realtime.full_detail) return;
  for (const PreparedScene::Cloth& other : scene.cloths) {
    if (!other.cut.can_tear() && other.cuts.empty()) continue;
    key.fail(fmt::format("a scene with a proxy cannot have tears or cuts, as '{}' has",
                         other.source.name));
  }
  PreparedScene::Cloth& cloth = scene.cloths[index];
  if (const auto* spacing = std::get_if<double>(&given.proxy)) {
    cloth.proxy = simplified(cloth, *spacing);
    return;
  }
  const Motion placement = placement_of(cloth.source, given.translate, given.rotate);
  PreparedScene::Object own{.source = {.name = "proxy", .mesh = std::get<PolyMesh>(given.proxy)}};
  key.at([&] { check(own.source.mesh); });
  for (const Vec3 position : own.source.mesh.positions) {
    own.positions.push_back(moved_by(placement, 0, given.unit * position));
  }
  weld_object(own, scene.welding, key);
  cloth.proxy = fitted(cloth, std::move(own.welded.mesh), key);
}

}  // namespace muslin
