#include <fmt/core.h>

#include "collision/untangle.hpp"
#include "fabric/fabric.hpp"
#include "fabric/quantities.hpp"
#include "geometry/shapes.hpp"
#include "muslin/error.hpp"
#include "muslin/realtime.hpp"
#include "solvers/realtime/solver.hpp"

namespace muslin {
namespace {

void check_index(std::string_view what, int index, int size) {
  if (index < 0 || index >= size) {
    throw Error(fmt::format("there is no {} {}; there are {}", what, index, size));
  }
}

void check_finite(std::string_view what, std::span<const Vec3> vectors) {
  constexpr double largest = 1e6;
  if (!std::ranges::all_of(vectors, [](Vec3 vector) { return norm(vector) < largest; })) {
    throw Error(fmt::format("{} is not a number, or is beyond a million", what));
  }
}

const Mesh& checked(std::string_view what, const Mesh& mesh) {
  check_finite(fmt::format("a position of {}", what), mesh.positions);
  if (mesh.triangles.empty()) throw Error(fmt::format("{} has no triangles", what));
  if (!mesh.uvs.empty() && mesh.uvs.size() != mesh.positions.size()) {
    throw Error(fmt::format("{} must have one UV for each vertex, or none", what));
  }
  std::vector<bool> used(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const int corner : triangle) {
      check_index(fmt::format("{}'s vertex", what), corner, count(used));
      used[corner] = true;
    }
  }
  if (const auto unused = std::find(used.begin(), used.end(), false); unused != used.end()) {
    throw Error(fmt::format("{}'s vertex {} is in no triangle", what, unused - used.begin()));
  }
  return mesh;
}

Model model_of(const ClothSetup& setup) {
  check(setup.fabric);
  check_finite("gravity", {&setup.gravity, 1});
  check_plausible("restitution", setup.settings.restitution, quantities::restitution);
  if (setup.settings.step) check_plausible("step", *setup.settings.step, quantities::step);
  Cut cut = whole_cut(checked("the cloth", setup.mesh), setup.fabric);
  for (Cut::Patch& patch : cut.patches) patch.damping = default_damping;
  Model model(setup.mesh, std::move(cut), {});
  model.gravity = setup.gravity;
  return model;
}

Surfaces surfaces_of(const ClothSetup& setup, const Model& model) {
  const double gap = default_gap(setup.fabric);
  Surfaces surfaces;
  surfaces.add(setup.mesh,
               {.gap = gap,
                .stiffness = contact_stiffness(model.mass(0), gap),
                .friction = setup.fabric.friction.value_or(default_friction)},
               {.self_contact = setup.self_contact});
  for (const auto& [shape, friction] : setup.colliders) {
    check_plausible("friction", friction, quantities::friction);
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
      check_finite("a sphere's centre", {&sphere->center, 1});
      if (!(sphere->radius > 1e-4 && sphere->radius < 1e3)) {
        throw Error("a sphere's radius must be from 0.1 mm to 1 km");
      }
      surfaces.add(weld(capsule_solid(sphere->center, sphere->center, sphere->radius)).mesh,
                   {.friction = friction}, {.shape = Shape::capsule});
    } else {
      Mesh mesh = checked("a collider", std::get<Mesh>(shape));
      orient_outward(mesh);
      surfaces.add(mesh, {.friction = friction});
    }
  }
  std::vector<Vec3> points = surfaces.mesh.positions;
  untangle(surfaces, points);
  surfaces.mesh.positions = std::move(points);
  return surfaces;
}

std::vector<Hold> holds_of(const ClothSetup& setup) {
  std::vector<Hold> holds;
  for (const int vertex : setup.pins) {
    check_index("vertex", vertex, count(setup.mesh.positions));
    holds.push_back({vertex, setup.mesh.positions[vertex]});
  }
  return holds;
}

}  // namespace

struct RealtimeCloth::Parts {
  explicit Parts(const ClothSetup& setup)
      : model(model_of(setup)),
        surfaces(surfaces_of(setup, model)),
        holds(holds_of(setup)),
        next_holds(holds),
        points(surfaces.mesh.positions),
        next_points(points),
        solver(model, surfaces, setup.settings, holds) {}

  /// The first of a collider's points, and their number.
  [[nodiscard]] std::pair<int, int> points_of(int collider) const {
    check_index("collider", collider, count(surfaces.bodies) - 1);
    const std::vector<int>& bodies = surfaces.body_of;
    const auto [first, end] = std::equal_range(bodies.begin(), bodies.end(), collider + 1);
    return {first - bodies.begin(), end - first};
  }

  Model model;
  Surfaces surfaces;
  std::vector<Hold> holds;
  std::vector<Hold> next_holds;
  std::vector<Vec3> points;  // As in the surfaces; only the colliders' change.
  std::vector<Vec3> next_points;
  RealtimeSolver solver;
  Air air;
};

RealtimeCloth::RealtimeCloth(const ClothSetup& setup) : parts_(std::make_unique<Parts>(setup)) {}
RealtimeCloth::RealtimeCloth(RealtimeCloth&& other) noexcept = default;
RealtimeCloth& RealtimeCloth::operator=(RealtimeCloth&& other) noexcept = default;
RealtimeCloth::~RealtimeCloth() = default;

void RealtimeCloth::move_pin(int pin, Vec3 position) {
  check_index("pin", pin, count(parts_->holds));
  check_finite("a pin's position", {&position, 1});
  parts_->next_holds[pin].target = position;
}

void RealtimeCloth::move_collider(int collider, Vec3 offset_from_start) {
  check_finite("a collider's offset", {&offset_from_start, 1});
  const auto [first, size] = parts_->points_of(collider);
  for (int point = first; point < first + size; ++point) {
    parts_->next_points[point] = parts_->surfaces.mesh.positions[point] + offset_from_start;
  }
}

void RealtimeCloth::deform_collider(int collider, std::span<const Vec3> positions) {
  check_finite("a collider's position", positions);
  const auto [first, size] = parts_->points_of(collider);
  if (parts_->surfaces.body_at(first).shape != Shape::mesh || count(positions) != size) {
    throw Error(
        fmt::format("collider {} is not a mesh of {} vertices", collider, positions.size()));
  }
  std::ranges::copy(positions, parts_->next_points.begin() + first);
}

void RealtimeCloth::set_wind(Vec3 wind) {
  check_finite("the wind", {&wind, 1});
  parts_->air.wind = wind;
}

void RealtimeCloth::step(double seconds) {
  if (!(seconds >= 0 && seconds <= 1)) throw Error("a step must last from 0 to 1 s");
  auto& [model, surfaces, holds, next_holds, points, next_points, solver, air] = *parts_;
  const int drives = drives_in(seconds);
  for (int left = drives; left > 0; --left) {
    for (int i = 0; i < count(holds); ++i) {
      holds[i].target = lerp(holds[i].target, next_holds[i].target, 1.0 / left);
    }
    for (int i = surfaces.cloth_points; i < count(points); ++i) {
      points[i] = lerp(points[i], next_points[i], 1.0 / left);
    }
    solver.advance({.duration = seconds / drives,
                    .holds = holds,
                    .colliders = std::span(points).subspan(surfaces.cloth_points),
                    .air = air});
  }
}

std::span<const Float3> RealtimeCloth::positions() const { return parts_->solver.positions(); }

}  // namespace muslin
