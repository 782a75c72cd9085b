#include "scene/make_proxy.hpp"

#include <algorithm>

#include "collision/untangle.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// Appends one cloth's proxy, whose model's vertices and triangles begin at those indices.
void append(const Proxy& part, int first_vertex, int first_triangle, Proxy& all) {
  const int first = count(all.sources);
  const auto shifted = [&](Triangle own) {
    return Triangle{first + own[0], first + own[1], first + own[2]};
  };
  std::ranges::copy(part.mesh.positions, std::back_inserter(all.mesh.positions));
  std::ranges::transform(part.mesh.triangles, std::back_inserter(all.mesh.triangles), shifted);
  for (const int source : part.sources) all.sources.push_back(first_vertex + source);
  for (const auto& [source, uvs] : part.patches) {
    all.patches.push_back({first_triangle + source, uvs});
  }
  for (const auto& [corners, weights] : part.ties) all.ties.push_back({shifted(corners), weights});
}

Proxy as_it_is(const PreparedScene::Cloth& cloth) {
  Proxy own{.mesh = cloth.welded.mesh};
  for (int vertex = 0; vertex < count(own.mesh.positions); ++vertex) {
    own.sources.push_back(vertex);
    own.ties.push_back({{vertex, vertex, vertex}, {1, 0, 0}});
  }
  for (const Cut::Patch& patch : cloth.cut.patches) {
    own.patches.push_back({count(own.patches), patch.uvs});
  }
  return own;
}

/// Takes places of the proxy's vertices from beside one shape of the model to beside another.
std::vector<Vec3> moved_along(std::vector<Vec3> places, const Proxy& proxy, const Mesh& fine,
                              const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
  const std::vector<std::vector<int>> fans = triangles_at(fine);
  for (int vertex = 0; vertex < count(places); ++vertex) {
    const int source = proxy.sources[vertex];
    const Triangle& beside = fine.triangles[fans[source][0]];
    const Vec3 offset = frame_of(gather(from, beside)) * (places[vertex] - from[source]);
    places[vertex] = to[source] + from_frame(frame_of(gather(to, beside)), offset);
  }
  return places;
}

/// By vertex.
std::vector<double> areas_of(const Mesh& mesh) {
  std::vector<double> areas(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    const double area = norm(area_vector(gather(mesh.positions, triangle)));
    for (const int corner : triangle) areas[corner] += area / 3;
  }
  return areas;
}

std::vector<double> coarseness_of(const Proxy& proxy, const Mesh& fine) {
  const std::vector<double> fine_areas = picked(areas_of(fine), proxy.sources);
  std::vector<double> all = areas_of(proxy.mesh);
  for (int i = 0; i < count(all); ++i) all[i] = std::sqrt(std::max(all[i] - fine_areas[i], 0.0));
  return all;
}

}  // namespace

std::shared_ptr<const Proxy> make_proxy(PreparedScene& scene, const Model& model) {
  const auto has_one = [](const PreparedScene::Cloth& cloth) { return cloth.proxy.has_value(); };
  if (std::ranges::none_of(scene.cloths, has_one)) return nullptr;
  Proxy proxy;
  UntangleSettings settings{.gravity = scene.gravity};
  int triangles = 0;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    append(cloth.proxy ? *cloth.proxy : as_it_is(cloth), count(proxy.ties), triangles, proxy);
    triangles += count(cloth.welded.mesh.triangles);
    proxy.carries.push_back(has_one(cloth));
    settings.layers.push_back(cloth.layer);
  }
  proxy.coarseness = coarseness_of(proxy, model.mesh);
  const std::vector<Vec3>& given = model.mesh.positions;
  const std::vector<Vec3>& start = model.surfaces.mesh.positions;
  proxy.start = moved_along(proxy.mesh.positions, proxy, model.mesh, given, start);
  // Its chords cut into what the cloth lies on. It is let out by so much, also at rest.
  const Surfaces surfaces = proxy.surfaces_for(model.surfaces);
  std::vector<Vec3> points = surfaces.mesh.positions;
  if (!untangle(surfaces, points, settings).crossings.empty()) {
    scene.warnings.emplace_back(
        "the proxy starts with crossings that could not be undone; a finer one may have none");
  }
  std::copy_n(points.begin(), proxy.start.size(), proxy.start.begin());
  proxy.mesh.positions = moved_along(proxy.start, proxy, model.mesh, start, given);
  return std::make_shared<const Proxy>(std::move(proxy));
}

}  // namespace muslin
