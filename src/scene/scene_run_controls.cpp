// What a program can change in a run.

#include <fmt/format.h>

#include <algorithm>

#include "base/describe.hpp"
#include "base/units.hpp"
#include "geometry/triangle.hpp"
#include "model/quantities.hpp"
#include "muslin/error.hpp"
#include "scene/build_model.hpp"
#include "scene/scene_fingerprint.hpp"
#include "scene/scene_run_parts.hpp"

namespace muslin {
namespace {

void check_count(std::string_view what, std::size_t given, std::size_t wanted) {
  if (given == wanted) return;
  throw Error(fmt::format("{} {} were given, but {} are needed", given, what, wanted));
}

void check_places(std::span<const Vec3> places, std::size_t wanted) {
  check_count("positions", places.size(), wanted);
  constexpr double farthest = 1e5;  // m
  if (std::ranges::all_of(places, [](Vec3 place) { return norm(place) < farthest; })) return;
  throw Error("a position is not a number, or lies over 100 km away");
}

void check_parts(std::string_view name, Vec3 vector, const Quantity& kind) {
  for (const double part : {vector.x, vector.y, vector.z}) check_plausible(name, part, kind);
}

/// Wrong units, or another order of the vertices, would hold the energy of an explosion.
void check_shape(const Mesh& mesh, const std::vector<Vec3>& before,
                 const std::vector<Vec3>& after) {
  constexpr double most_stretch = 4;
  for (const Triangle& triangle : mesh.triangles) {
    const auto corners = gather(after, triangle);
    if (corners == gather(before, triangle)) continue;
    const auto given = gather(mesh.positions, triangle);
    for (int i = 0; i < 3; ++i) {
      const double stretch = norm(corners[next(i)] - corners[i]) / norm(given[next(i)] - given[i]);
      if (stretch > 1 / square(most_stretch) && stretch < most_stretch) continue;
      throw Error(
          fmt::format("those positions give an edge near {} {:.2g} times its length; check "
                      "their units and their order",
                      describe(corners[i]), stretch));
    }
  }
}

void refuse_body(const PreparedScene::Collider& collider, std::string_view advice) {
  if (collider.is_body()) {
    throw Error(fmt::format("'{}' is a body; {}", collider.source.name, advice));
  }
}

}  // namespace

std::vector<int> SceneRun::Parts::leaders_of(int cloth, std::span<const int> vertices) const {
  const int size = vertices_of(cloth);
  std::vector<int> leaders;
  for (const int vertex : vertices) {
    leaders.push_back(outputs.leader_of(cloth, checked_index("vertex", vertex, size)));
    if (leaders.back() < 0) throw Error(fmt::format("vertex {} is in no face", vertex));
  }
  return leaders;
}

void SceneRun::Parts::change_scene(Scene changed) {
  changed.origin.lines.clear();  // The new value is on none of them.
  PreparedScene prepared = prepare(changed);
  Model model = build_model(prepared, solver);
  // The start may have been mended otherwise, which must not move what is placed from it.
  const Model& before = simulator.whole_model();
  model.surfaces.mesh.positions = before.surfaces.mesh.positions;
  model.surfaces.bodies = before.surfaces.bodies;
  model.rigids = before.rigids;
  model.pins = before.pins;
  inspector.reset();
  simulator.change_model(std::move(model));
  given = std::move(changed);
  edits = fingerprint(given);
}

void SceneRun::attach(int cloth, std::span<const int> vertices, std::optional<int> collider,
                      std::optional<double> stiffness) {
  if (collider) {
    refuse_body(parts_->collider(*collider), "cloth can be attached only to a collider");
  }
  if (stiffness) check_plausible("stiffness", *stiffness, quantities::pin_stiffness);
  parts_->steering.attach(parts_->leaders_of(cloth, vertices), collider,
                          stiffness.value_or(INFINITY));
}

void SceneRun::release(int cloth, std::span<const int> vertices) {
  for (const int leader : parts_->leaders_of(cloth, vertices)) parts_->steering.release(leader);
}

void SceneRun::move_pins(int cloth, std::span<const int> vertices,
                         std::span<const Vec3> positions) {
  check_places(positions, vertices.size());
  const std::vector<int> leaders = parts_->leaders_of(cloth, vertices);
  const Model& whole = parts_->simulator.whole_model();
  Controls& controls = parts_->steering.controls;
  std::vector<bool> is_pinned(whole.vertices());
  for (const Pin& pin : whole.pins) {
    for (const int vertex : pin.vertices) is_pinned[vertex] = true;
  }
  for (const int vertex : controls.released) is_pinned[vertex] = false;
  const auto original = [&](int i) {
    return parts_->simulator.rips().ancestor(leaders[i], whole.vertices());
  };
  for (int i = 0; i < count(leaders); ++i) {
    if (is_pinned[original(i)] || controls.grasps.contains(leaders[i])) continue;
    throw Error(
        fmt::format("vertex {} is not among the scene's pins; attach it first", vertices[i]));
  }
  for (int i = 0; i < count(leaders); ++i) {
    if (const auto grasp = controls.grasps.find(leaders[i]); grasp != controls.grasps.end()) {
      grasp->second = {.target = positions[i], .stiffness = grasp->second.stiffness};
    } else {
      controls.pins[original(i)] = positions[i];
    }
  }
}

void SceneRun::move_collider(int collider, Vec3 translation, Vec3 rotation) {
  check_places(std::array{translation, rotation}, 2);
  const PreparedScene::Collider& own = parts_->collider(collider);
  refuse_body(own, "forces move it, or set_body does");
  parts_->steering.move_collider(collider, centre(bounds(own.positions)), translation, rotation);
}

void SceneRun::deform_collider(int collider, std::span<const Vec3> positions) {
  const PreparedScene::Collider& own = parts_->collider(collider);
  refuse_body(own, "it is rigid");
  check_places(positions, own.positions.size());
  if (own.shape.is_analytic()) throw Error("only a mesh can be deformed");
  Controls::Collider& steered = parts_->steering.controls.colliders[collider];
  steered.points = picked(positions, own.welded.source_vertices);
  steered.deforms = true;
}

void SceneRun::set_positions(int cloth, std::span<const Vec3> positions) {
  check_places(positions, parts_->vertices_of(cloth));
  const Model& model = parts_->simulator.model();
  std::vector<Vec3> all = parts_->simulator.positions();
  const std::vector<Vec3>& shown = *parts_->shown[cloth];
  for (int vertex = 0; vertex < count(positions); ++vertex) {
    const int leader = parts_->outputs.leader_of(cloth, vertex);
    if (leader < 0) continue;
    all[leader] = positions[vertex] + (parts_->simulator.positions()[leader] - shown[vertex]);
  }
  check_shape(model.mesh, parts_->simulator.positions(), all);
  parts_->change_state([&](State& state) { move_to(model.mesh, std::move(all), state.pose); });
}

void SceneRun::set_velocities(int cloth, std::span<const Vec3> velocities) {
  check_count("velocities", velocities.size(), parts_->vertices_of(cloth));
  std::vector<Vec3> all = parts_->simulator.velocities();
  for (int vertex = 0; vertex < count(velocities); ++vertex) {
    check_parts("a velocity", velocities[vertex], quantities::speed);
    if (const int leader = parts_->outputs.leader_of(cloth, vertex); leader >= 0) {
      all[leader] = velocities[vertex];
    }
  }
  parts_->simulator.set_velocities(std::move(all), parts_->simulator.rigids());
}

void SceneRun::set_body(int collider, const BodyState& state) {
  const int rigid = parts_->rigid_of_body(collider);
  check_places({&state.position, 1}, 1);
  check_parts("rotation", state.rotation, quantities::angle);
  check_parts("velocity", state.velocity, quantities::speed);
  check_parts("spin", state.spin, quantities::spin);
  const Vec3 shift = state.position - parts_->simulator.model().rigids[rigid].centre;
  parts_->change_state([&](State& own) {
    own.rigids[rigid] = {shift, rotation_matrix(state.rotation), state.velocity, state.spin};
  });
}

void SceneRun::set_wind(Vec3 wind) {
  check_parts("wind", wind, quantities::speed);
  parts_->steering.controls.air.wind = wind;
}

void SceneRun::set_fabric(int cloth, const Fabric& fabric) {
  Scene changed = parts_->given;
  changed.cloths[checked_index("cloth", cloth, count(changed.cloths))].fabric = fabric;
  parts_->change_scene(std::move(changed));
}

void SceneRun::set_friction(int collider, double friction) {
  Scene changed = parts_->given;
  if (parts_->collider(collider).is_body()) {
    changed.bodies[collider - count(changed.colliders)].friction = friction;
  } else {
    changed.colliders[collider].friction = friction;
  }
  parts_->change_scene(std::move(changed));
}

void SceneRun::move_character(Vec3 translation, Vec3 rotation, double felt) {
  parts_->steering.move_character(translation, rotation, felt);
}

void SceneRun::teleport(Vec3 translation, Vec3 rotation) {
  parts_->steering.teleport(translation, rotation);
  parts_->publish();
}

void SceneRun::reset() {
  parts_->steering.reset();
  parts_->publish();
}

void SceneRun::set_skin(int cloth, std::span<const SkinVertex> skin) {
  check_count("vertices of skin", skin.size(), parts_->vertices_of(cloth));
  std::map<int, SkinVertex> by_leader;
  for (int vertex = 0; vertex < count(skin); ++vertex) {
    const int leader = parts_->outputs.leader_of(cloth, vertex);
    if (leader >= 0) by_leader.emplace(leader, skin[vertex]);
  }
  parts_->steering.set_skin(by_leader);
}

void SceneRun::move_joints(std::span<const Joint> joints) { parts_->steering.move_joints(joints); }

}  // namespace muslin
