#include "simulation/inspection/inspector.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <map>
#include <utility>

#include "base/parallel.hpp"
#include "collision/tangles.hpp"
#include "simulation/inspection/pinches.hpp"
#include "simulation/inspection/strain.hpp"

namespace muslin {
namespace {

Surfaces with_self_contact(Surfaces surfaces) {
  for (Body& body : surfaces.bodies) body.self_contact = true;
  return surfaces;
}

/// Groups places that a person would point at as one, and names a place in the middle of each of
/// the largest groups.
std::vector<Vec3> main_places(const std::vector<Vec3>& places) {
  constexpr double group_radius = 0.15;  // m. It tells one armpit from the other.
  constexpr int most_places = 3;
  std::vector<std::vector<Vec3>> groups;
  for (const Vec3 place : places) {
    const auto near = std::ranges::find_if(
        groups, [&](const auto& group) { return norm(group.front() - place) < group_radius; });
    (near == groups.end() ? groups.emplace_back() : *near).push_back(place);
  }
  std::ranges::stable_sort(groups, std::greater(), [](const auto& own) { return own.size(); });
  std::vector<Vec3> chosen;
  for (const std::vector<Vec3>& group : groups) {
    const Vec3 middle = centre(bounds(group));
    const Vec3 place = std::ranges::min(group, {}, [&](Vec3 own) { return norm(own - middle); });
    const auto is_near = [&](Vec3 other) { return norm(other - place) < group_radius; };
    if (std::ranges::none_of(chosen, is_near)) chosen.push_back(place);
    if (count(chosen) == most_places) break;
  }
  return chosen;
}

std::vector<Finding> findings_of(const std::vector<JudgedCrossing>& crossings,
                                 JudgedCrossing::Kind kind) {
  std::map<std::pair<int, int>, std::vector<Vec3>> by_bodies;
  for (const JudgedCrossing& crossing : crossings) {
    if (crossing.kind != kind) continue;
    by_bodies[{crossing.cloth, crossing.other}].push_back(crossing.place);
  }
  std::vector<Finding> findings;
  findings.reserve(by_bodies.size());
  for (const auto& [bodies, places] : by_bodies) {
    findings.push_back({bodies.first, bodies.second, 1.0 * count(places), main_places(places)});
  }
  return findings;
}

}  // namespace

Inspector::Inspector(const Model& model)
    : model_(model),
      surfaces_(with_self_contact(model.surfaces)),
      pairs_(surfaces_),
      pieces_(pieces_of(surfaces_.mesh)) {}

std::vector<JudgedCrossing> Inspector::crossings(const std::vector<Vec3>& points) {
  assert(points.size() == pieces_.size());
  const std::vector<Crossing> found = find_crossings(surfaces_, pairs_, points);
  // The colliders' triangles come last.
  const auto later_triangle = [](const Crossing& crossing) {
    return std::max(crossing.edge_triangle, crossing.triangle);
  };
  std::vector<Vec3> at_colliders;
  for (const Crossing& crossing : found) {
    if (later_triangle(crossing) >= surfaces_.cloth_triangles) {
      at_colliders.push_back(crossing.place);
    }
  }
  const Pinches pinches(surfaces_, pieces_, points, at_colliders);

  std::vector<JudgedCrossing> judged(found.size());
  parallel_for(count(found), 64, [&](int index) {
    const Crossing& crossing = found[index];
    const auto [cloth, other] =
        std::minmax(surfaces_.body_of[crossing.ends[0]],
                    surfaces_.body_of[surfaces_.mesh.triangles[crossing.triangle][0]]);
    judged[index] = {.cloth = cloth, .other = other, .place = crossing.place};
    if (other == cloth &&
        (!model_.surfaces.bodies[cloth].self_contact || model_.is_carried(cloth))) {
      judged[index].kind = JudgedCrossing::Kind::permitted;
    } else if (other >= surfaces_.cloths &&
               pinches.hold(crossing.place, later_triangle(crossing))) {
      judged[index].kind = JudgedCrossing::Kind::pinched;
    }
  });
  return judged;
}

Inspection Inspector::inspect(const std::vector<Vec3>& points) {
  Inspection inspection;
  std::vector<JudgedCrossing> judged;
  parallel_invoke([&] { judged = crossings(points); },
                  [&] { inspect_strain(model_, points, inspection); });
  inspection.stray = findings_of(judged, JudgedCrossing::Kind::stray);
  inspection.pinched = findings_of(judged, JudgedCrossing::Kind::pinched);
  inspection.permitted = findings_of(judged, JudgedCrossing::Kind::permitted);
  return inspection;
}

}  // namespace muslin
