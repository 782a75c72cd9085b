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
    for (int i = 0; i < count(pin.vertices); ++i) {
      indices.emplace(leader_of(proxy, pin.vertices[i]), i);
    }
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

/// Between the same places, as far as four vertices can stand for them. It is as taut as it was.
Cord coarse_cord(const Cord& cord, const Model& fine) {
  std::map<int, double> sums;
  for (int i = 0; i < 4 && cord.vertices[i] >= 0; ++i) {
    const auto& [corners, weights] = fine.proxy->ties[cord.vertices[i]];
    for (int k = 0; k < 3; ++k) sums[corners[k]] += cord.weights[i] * weights[k];
  }
  std::vector<std::pair<int, double>> terms(sums.begin(), sums.end());
  std::ranges::stable_sort(terms, {}, [](const auto& term) { return -std::abs(term.second); });
  terms.resize(std::min(count(terms), 4));
  std::array<double, 2> totals{};  // Of the negative weights, and of the positive.
  for (const auto& term : terms) totals[term.second > 0 ? 1 : 0] += std::abs(term.second);
  Cord own = cord;
  own.vertices.fill(-1);
  for (int i = 0; i < count(terms); ++i) {
    const auto [vertex, weight] = terms[i];
    own.vertices[i] = vertex;
    own.weights[i] =
        weight == 0 ? 0 : weight * (totals[0] + totals[1]) / 2 / totals[weight > 0 ? 1 : 0];
  }
  if (std::ranges::min(totals) == 0) own.weights = {};
  if (cord.lies_in_cloth) {
    own.length *= norm(own.span(fine.proxy->start)) / norm(cord.span(fine.surfaces.mesh.positions));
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

/// By vertex of the proxy: how much longer the weft and the warp are than the way that they cover.
std::vector<Vec2> slacks_of(const Model& fine) {
  const Proxy& proxy = *fine.proxy;
  std::vector<Vec3> feet;
  for (const auto& [corners, weights] : proxy.ties) {
    feet.push_back(blend(gather(proxy.mesh.positions, corners), weights));
  }
  std::vector<std::array<Vec2, 2>> sums(proxy.sources.size());  // Of the lengths, and of the ways.
  for (int index = 0; index < count(fine.rest); ++index) {
    const auto lengths = [&](const std::vector<Vec3>& points) {
      const auto [weft, warp] =
          thread_tangents(fine.rest[index], gather(points, fine.mesh.triangles[index]));
      return fine.rest[index].area * Vec2{norm(weft), norm(warp)};
    };
    const auto& [corners, weights] = proxy.ties[fine.mesh.triangles[index][index % 3]];
    for (int i = 0; i < 3; ++i) {
      auto& [length, way] = sums[corners[i]];
      length = length + weights[i] * lengths(fine.mesh.positions);
      way = way + weights[i] * lengths(feet);
    }
  }
  constexpr double chord = 1.03;  // An arc of 50 degrees is so much longer, and is no pleat.
  constexpr double most = 2;      // That of knife pleats, which lie in three layers.
  const auto slack = [&](double length, double way) {
    return way > 0 ? std::clamp(length / way - chord, 0.0, most) : 0;
  };
  std::vector<Vec2> slacks;
  slacks.reserve(sums.size());
  for (const auto& [length, way] : sums) {
    slacks.push_back({slack(length.x, way.x), slack(length.y, way.y)});
  }
  return slacks;
}

/// Pleats and ribs that the proxy has lost open under a light pull, and keep it from bending. A
/// pattern gives the true lengths anyway.
Cut coarse_cut(const Model& fine) {
  constexpr double opening_load = 20;  // N/m, that draws out all the slack: a light load in wear.
  constexpr double stiffening = 100;   // For a slack of 1. Real pleats flatten where they bend.
  const Proxy& proxy = *fine.proxy;
  const std::vector<Vec2> slacks = slacks_of(fine);
  Cut cut{.fabrics = fine.cut.fabrics};
  for (const auto& [source, uvs] : proxy.patches) {
    const auto [a, b, c] = gather(slacks, proxy.mesh.triangles[cut.patches.size()]);
    Cut::Patch& patch = cut.patches.emplace_back(fine.cut.patches[source]);
    patch.uvs = uvs;
    patch.folds = {};
    if (patch.rest == Cut::Rest::uv) continue;
    const Vec2 slack = (a + b + c) / 3;
    const Vec3 stretch = stretch_of(patch, fine.materials);
    patch.firmness = {1 / (1 + slack.x * stretch.x / opening_load),
                      1 / (1 + slack.y * stretch.y / opening_load)};
    patch.bending *= 1 + stiffening * std::max(slack.x, slack.y);
  }
  return cut;
}

/// The weight stays where it is, though chords are shorter than the folds that they span. A vertex
/// of the proxy that carries little is given at least half of its own.
void keep_weights(const Model& fine, Model& coarse) {
  std::vector<double> carried(coarse.masses.size());
  std::vector<double> wanted(fine.surfaces.cloths);
  for (int vertex = 0; vertex < fine.vertices(); ++vertex) {
    const auto& [corners, weights] = fine.proxy->ties[vertex];
    for (int i = 0; i < 3; ++i) carried[corners[i]] += weights[i] * fine.masses[vertex];
    wanted[fine.surfaces.body_of[vertex]] += fine.masses[vertex];
  }
  std::vector<double> present(wanted.size());
  for (int i = 0; i < coarse.vertices(); ++i) {
    coarse.masses[i] = std::max(carried[i], coarse.masses[i] / 2);
    present[coarse.surfaces.body_of[i]] += coarse.masses[i];
  }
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
  Model coarse(proxy.mesh, coarse_cut(fine));
  coarse.gravity = fine.gravity;
  coarse.surfaces = proxy.surfaces_for(fine.surfaces);
  coarse.trajectories = fine.trajectories;
  coarse.rigids = fine.rigids;
  coarse.starts_settled = fine.starts_settled;
  keep_weights(fine, coarse);
  for (const Pin& pin : fine.pins) coarse.pins.push_back(coarse_pin(pin, fine, coarse));
  for (const Cord& cord : fine.cords) coarse.cords.push_back(coarse_cord(cord, fine));
  for (const Chamber& own : fine.chambers) {
    coarse.chambers.push_back(coarse_chamber(own, fine, coarse));
  }
  return coarse;
}

Controls coarse_controls(const Controls& controls, const Model& fine) {
  const Proxy& proxy = *fine.proxy;
  Controls own{
      .air = controls.air, .colliders = controls.colliders, .placement = controls.placement};
  const auto beside = [&](int vertex, Vec3 target) {
    return target + controls.placement.linear * way_to(leader_of(proxy, vertex), vertex, fine);
  };
  // A vertex of the proxy heeds its source, or else the first that it leads.
  const auto has_the_say = [&](int vertex, const auto& known) {
    const int leader = leader_of(proxy, vertex);
    return !known.contains(leader) || proxy.sources[leader] == vertex;
  };
  for (const auto& [vertex, target] : controls.pins) {
    if (has_the_say(vertex, own.pins)) own.pins[leader_of(proxy, vertex)] = beside(vertex, target);
  }
  for (const auto& [vertex, target, stiffness] : controls.holds) {
    own.holds.push_back({leader_of(proxy, vertex), beside(vertex, target), stiffness});
  }
  for (auto [vertex, grasp] : controls.grasps) {
    if (!has_the_say(vertex, own.grasps)) continue;
    grasp.target = beside(vertex, grasp.target);
    if (grasp.attachment.triangle >= 0) {
      grasp.attachment.triangle += count(proxy.mesh.triangles) - fine.surfaces.cloth_triangles;
    }
    own.grasps[leader_of(proxy, vertex)] = grasp;
  }
  for (const int vertex : controls.released) own.released.push_back(leader_of(proxy, vertex));
  std::ranges::sort(own.released);
  for (Leash leash : controls.leashes) {
    const int leader = leader_of(proxy, leash.vertex);
    if (proxy.sources[leader] != leash.vertex) continue;
    leash.place = beside(leash.vertex, leash.place);
    leash.vertex = leader;
    own.leashes.push_back(leash);
  }
  return own;
}

}  // namespace muslin
