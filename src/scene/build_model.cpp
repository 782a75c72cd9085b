#include "scene/build_model.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "collision/proximity.hpp"
#include "geometry/triangle.hpp"
#include "model/tearing/torn_model.hpp"
#include "muslin/error.hpp"
#include "scene/contact_materials.hpp"
#include "scene/lift_bodies.hpp"
#include "scene/make_proxy.hpp"
#include "scene/mend_start.hpp"
#include "scene/placement_warnings.hpp"
#include "scene/settle.hpp"

namespace muslin {
namespace {

Model joined_model(const PreparedScene& scene) {
  Mesh mesh;
  Cut cut;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    const int first = count(mesh.positions);
    std::ranges::copy(cloth.welded.mesh.positions, std::back_inserter(mesh.positions));
    for (const auto [a, b, c] : cloth.welded.mesh.triangles) {
      mesh.triangles.push_back({first + a, first + b, first + c});
    }
    for (Cut::Patch patch : cloth.cut.patches) {
      patch.fabric += count(cut.fabrics);
      cut.patches.push_back(patch);
    }
    std::ranges::copy(cloth.cut.fabrics, std::back_inserter(cut.fabrics));
  }
  Model model(std::move(mesh), std::move(cut));
  model.gravity = scene.gravity;
  model.starts_settled = scene.settle > 0;
  return model;
}

void add_cloths(const PreparedScene& scene, Model& model) {
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    const int first = count(model.surfaces.mesh.positions);
    for (const auto& [pin, collider] : cloth.pins) {
      Pin& added = model.pins.emplace_back(pin);
      for (int& vertex : added.vertices) vertex += first;
    }
    for (Cord cord : cloth.cords) {
      for (int& vertex : cord.vertices) vertex += vertex < 0 ? 0 : first;
      model.cords.push_back(cord);
    }
    model.surfaces.add(cloth.start, contact_materials(cloth, model, first),
                       {.self_contact = cloth.self_contact});
  }
}

/// Those that are bodies, or the others.
void add_colliders(const PreparedScene& scene, bool bodies, Model& model) {
  for (const PreparedScene::Collider& collider : scene.colliders) {
    if (collider.is_body() != bodies) continue;
    if (collider.rigid) model.rigids.push_back(*collider.rigid);
    Mesh mesh = collider.welded.mesh;
    orient_outward(mesh);
    std::vector<ContactMaterial> materials;
    for (const double friction : collider.frictions) materials.push_back({.friction = friction});
    model.surfaces.add(mesh, materials,
                       {.shape = collider.shape,
                        .deforms = collider.deforms,
                        .is_rigid = collider.rigid.has_value(),
                        .has_mass = collider.is_body()});
  }
}

void add_trajectories(const PreparedScene& scene, Model& model) {
  for (int i = 0; i < count(scene.colliders); ++i) {
    const PreparedScene::Collider& collider = scene.colliders[i];
    if (!collider.moves) continue;
    model.trajectories[i] = [positions_at = collider.positions_at,
                             vertices = collider.welded.source_vertices](double time) {
      return picked(positions_at(time), vertices);
    };
  }
}

void add_chambers(const PreparedScene& scene, Model& model) {
  int first = 0;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    for (Chamber chamber : cloth.chambers) {
      for (int& triangle : chamber.triangles) triangle += first;
      chamber.enclose(model.mesh.triangles);
      // A start from an earlier run is already inflated, and must not be inflated again.
      chamber.start_volume = chamber.enclosure.volume(
          cloth.has_own_start ? model.mesh.positions : model.surfaces.mesh.positions);
      for (const int vertex : chamber.enclosure.vertices) chamber.mass += model.masses[vertex];
      model.chambers.push_back(std::move(chamber));
    }
    first += count(cloth.welded.mesh.triangles);
  }
}

void attach_pins(const PreparedScene& scene, Model& model) {
  const std::span<const Vec3> points = model.surfaces.mesh.positions;
  auto pin = model.pins.begin();
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    for (const PreparedScene::ClothPin& source : cloth.pins) {
      for (int i = 0; source.collider && i < count(pin->vertices); ++i) {
        pin->attachments.push_back(attachment_to(model.surfaces, *source.collider,
                                                 points.subspan(model.vertices()),
                                                 points[pin->vertices[i]]));
      }
      ++pin;
    }
  }
}

void check_memory(const PreparedScene& scene, Solver solver) {
  double vertices = 0;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    vertices += count(cloth.welded.mesh.positions);
  }
  const double bytes =
      vertices * (solver == Solver::accurate ? 12e3 : 2e3);  // Less than was ever measured.
  if (bytes <= available_memory()) return;
  throw Error(
      fmt::format("{}: {:.0f} vertices of cloth need {:.1f} GB or more, but there are {:.1f}; use "
                  "a coarser mesh",
                  scene.name, vertices, bytes / 1e9, available_memory() / 1e9));
}

}  // namespace

Model build_model(PreparedScene& scene, Solver solver) {
  check_memory(scene, solver);
  Model model = joined_model(scene);
  add_trajectories(scene, model);
  add_cloths(scene, model);
  add_colliders(scene, false, model);
  warn_of_placement(scene);
  if (std::ranges::any_of(scene.colliders, &PreparedScene::Collider::is_body)) {
    PreparedScene trial = scene;  // Its warnings would come twice.
    Surfaces mended = model.surfaces;
    mend_start(trial, mended);
    lift_bodies(mended, scene);
    add_colliders(scene, true, model);
    warn_of_overlaps(model, scene);
  }
  mend_start(scene, model.surfaces);
  attach_pins(scene, model);
  add_chambers(scene, model);
  model.proxy = make_proxy(scene, model);
  return model;
}

State first_state(PreparedScene& scene, const Model& model, const SolverSettings& settings,
                  const std::function<void()>& poll) {
  std::vector<Vec3> velocities;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    velocities.resize(velocities.size() + cloth.welded.mesh.positions.size(), cloth.velocity);
  }
  State state = initial_state(model);
  state.velocities = std::move(velocities);
  for (int i = 0; i < count(model.rigids); ++i) {
    state.rigids[i] = scene.colliders[model.rigids[i].collider].start;
  }
  TornModel torn(model, state.rips);
  int first = 0;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    for (std::vector<int> vertices : cloth.cuts) {
      for (int& vertex : vertices) vertex += first;
      torn.cut(vertices, state);
    }
    first += count(cloth.welded.mesh.positions);
  }
  if (scene.settle > 0) settle(scene, model, settings, poll, state);
  return state;
}

Simulator simulator_for(PreparedScene& scene, const SolverSettings& settings,
                        std::optional<SimulatorSnapshot> start, const std::function<void()>& poll) {
  Model model = build_model(scene, settings.solver);
  if (!start) start = SimulatorSnapshot{.state = first_state(scene, model, settings, poll)};
  return {std::move(model), settings, std::move(*start)};
}

}  // namespace muslin
