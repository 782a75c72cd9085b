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
  for (const auto& [source, uvs] : part.patches)
    all.patches.push_back({first_triangle + source, uvs});
  for (const auto& [corners, weights] : part.ties) all.ties.push_back({shifted(corners), weights});
}

Proxy as_it_is(const PreparedScene::Cloth& cloth) {
  Proxy own{.mesh = cloth.welded.mesh};
  for (int vertex = 0; vertex < count(own.mesh.positions); ++vertex) {
    own.sources.push_back(vertex);
    own.ties.push_back({{vertex, vertex, vertex}, {1, 0, 0}});
  }
  for (const Cut::Patch& patch : cloth.cut.patches)
    own.patches.push_back({count(own.patches), patch.uvs});
  return own;
}

/// Each vertex moves as its source has on the way to the start.
std::vector<Vec3> start_of(const Proxy& proxy, const Model& model) {
  const std::vector<Vec3>& start = model.surfaces.mesh.positions;
  const std::vector<std::vector<int>> fans = triangles_at(model.mesh);
  std::vector<Vec3> places;
  for (int vertex = 0; vertex < count(proxy.sources); ++vertex) {
    const int source = proxy.sources[vertex];
    const Triangle& beside = model.mesh.triangles[fans[source][0]];
    const Vec3 offset = frame_of(gather(model.mesh.positions, beside)) *
                        (proxy.mesh.positions[vertex] - model.mesh.positions[source]);
    places.push_back(start[source] + from_frame(frame_of(gather(start, beside)), offset));
  }
  return places;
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
    settings.layers.push_back(cloth.layer);
  }
  proxy.start = start_of(proxy, model);
  // Its chords cut into what the cloth lies on.
  const Surfaces surfaces = proxy.surfaces_for(model.surfaces);
  std::vector<Vec3> points = surfaces.mesh.positions;
  if (!untangle(surfaces, points, settings).crossings.empty()) {
    scene.warnings.emplace_back(
        "the proxy starts with crossings that could not be undone; a finer one may have none");
  }
  std::copy_n(points.begin(), proxy.start.size(), proxy.start.begin());
  return std::make_shared<const Proxy>(std::move(proxy));
}

}  // namespace muslin
