#include "simulation/proxy/coarse_model.hpp"

#include <algorithm>
#include <map>

#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// From a vertex of the model to one of its proxy, as they start.
Vec3 way_to(int coarse_vertex, int vertex, const Model& fine) {
  return fine.proxy->start[coarse_vertex] - fine.surfaces.mesh.positions[vertex];
}

/// A vertex of the proxy is held if its source is. A pin that would lose all takes the nearest.
Pin coarse_pin(const Pin& pin, const Model& fine, const Model& coarse) {
  const Proxy& proxy = *fine.proxy;
  std::map<int, int> indices;  // In the pin, by vertex of the proxy.
  std::map<int, double> springs;
  for (int i = 0; i < count(pin.vertices); ++i) {
    const int leader = leader_of(proxy, pin.vertices[i]);
    if (proxy.sources[leader] == pin.vertices[i]) indices[leader] = i;
    springs[leader] += pin.stiffness_at(i);
  }
  const bool is_hard = !pin.stiffness && pin.painted.empty();
  if (indices.empty() || !is_hard) {
    for (int i = 0; i < count(pin.vertices); ++i)
      indices.emplace(leader_of(proxy, pin.vertices[i]), i);
  }
  Pin own{.motion = pin.motion, .release = pin.release};
  for (const auto& [vertex, i] : indices) {
    own.vertices.push_back(vertex);
    if (!is_hard) own.painted.push_back(springs[vertex]);
    if (pin.attachments.empty()) continue;
    Pin::Attachment& place = own.attachments.emplace_back(pin.attachments[i]);
    const Mesh& mesh = fine.surfaces.mesh;
    place.offset += frame_of(gather(mesh.positions, mesh.triangles[place.triangle])) *
                    way_to(vertex, pin.vertices[i], fine);
    place.triangle += coarse.surfaces.cloth_triangles - fine.surfaces.cloth_triangles;
  }
  return own;
}

Chamber coarse_chamber(const Chamber& chamber, const Model& fine, const Model& coarse) {
  Chamber own{.gas = chamber.gas, .area = chamber.area, .mass = chamber.mass};
  for (int index = 0; index < count(coarse.mesh.triangles); ++index) {
    const int source = fine.proxy->patches[index].source;
    if (!std::ranges::binary_search(chamber.triangles, source)) continue;
    own.triangles.push_back(index);
    own.inward.push_back(coarse.cut.patches[index].outward < 0);
  }
  own.enclose(coarse.mesh.triangles);
  // A pillow may start flat, and then no share of its volume can be taken.
  own.start_volume = std::max(chamber.start_volume + own.enclosure.volume(fine.proxy->start) -
                                  chamber.enclosure.volume(fine.surfaces.mesh.positions),
                              chamber.start_volume / 2);
  return own;
}

/// Each cloth keeps its weight, though chords are shorter than the folds that they span.
void keep_weights(const Model& fine, Model& coarse) {
  std::vector<double> wanted(fine.surfaces.cloths);
  std::vector<double> present(wanted.size());
  for (int i = 0; i < fine.vertices(); ++i) wanted[fine.surfaces.body_of[i]] += fine.masses[i];
  for (int i = 0; i < coarse.vertices(); ++i)
    present[coarse.surfaces.body_of[i]] += coarse.masses[i];
  for (int i = 0; i < coarse.vertices(); ++i) {
    const int cloth = coarse.surfaces.body_of[i];
    coarse.masses[i] *= wanted[cloth] / present[cloth];
    ContactMaterial& material = coarse.surfaces.materials[i];
    material.stiffness =
        std::max(material.stiffness, contact_stiffness(coarse.masses[i], material.gap));
  }
}

}  // namespace

int leader_of(const Proxy& proxy, int vertex) {
  const auto& [corners, weights] = proxy.ties[vertex];
  return corners[std::ranges::max_element(weights) - weights.begin()];
}

Model coarse_model(const Model& fine) {
  const Proxy& proxy = *fine.proxy;
  Cut cut{.fabrics = fine.cut.fabrics};
  for (const auto& [source, uvs] : proxy.patches) {
    cut.patches.emplace_back(fine.cut.patches[source]).uvs = uvs;
  }
  Model coarse(proxy.mesh, std::move(cut));
  coarse.gravity = fine.gravity;
  coarse.surfaces = proxy.surfaces_for(fine.surfaces);
  coarse.trajectories = fine.trajectories;
  coarse.starts_settled = fine.starts_settled;
  keep_weights(fine, coarse);
  for (const Pin& pin : fine.pins) coarse.pins.push_back(coarse_pin(pin, fine, coarse));
  for (const Chamber& own : fine.chambers)
    coarse.chambers.push_back(coarse_chamber(own, fine, coarse));
  return coarse;
}

Controls coarse_controls(const Controls& controls, const Model& fine) {
  Controls own{.air = controls.air, .colliders = controls.colliders};
  for (const auto& [vertex, target] : controls.pins) {
    const int leader = leader_of(*fine.proxy, vertex);
    if (own.pins.contains(leader) && fine.proxy->sources[leader] != vertex) continue;
    own.pins[leader] = target + way_to(leader, vertex, fine);
  }
  for (const auto& [vertex, target, stiffness] : controls.holds) {
    const int leader = leader_of(*fine.proxy, vertex);
    own.holds.push_back({leader, target + way_to(leader, vertex, fine), stiffness});
  }
  return own;
}

}  // namespace muslin
