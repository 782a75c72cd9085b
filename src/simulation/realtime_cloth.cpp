#include <fmt/core.h>

#include "collision/untangle.hpp"
#include "fabric/fabric.hpp"
#include "fabric/quantities.hpp"
#include "model/quantities.hpp"
#include "muslin/error.hpp"
#include "muslin/realtime.hpp"
#include "simulation/simulator.hpp"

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

Surfaces surfaces_of(const ClothSetup& setup, const Model& model) {
  const double gap = default_gap(setup.fabric);
  Surfaces surfaces;
  surfaces.add(setup.mesh,
               {.gap = gap,
                .stiffness = contact_stiffness(model.masses[0], gap),
                .friction = setup.fabric.friction.value_or(default_friction)},
               {.self_contact = setup.self_contact});
  for (const auto& [shape, friction] : setup.colliders) {
    check_plausible("friction", friction, quantities::friction);
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
      check_finite("a sphere's centre", {&sphere->center, 1});
      if (!(sphere->radius > 1e-4 && sphere->radius < 1e3)) {
        throw Error("a sphere's radius must be from 0.1 mm to 1 km");
      }
      surfaces.add(weld(surface_of(*sphere, {})).mesh, {.friction = friction},
                   {.shape = {*sphere}});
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

Model model_of(const ClothSetup& setup) {
  check(setup.fabric);
  check_finite("gravity", {&setup.gravity, 1});
  check_plausible("restitution", setup.settings.restitution, quantities::restitution);
  if (setup.settings.step) check_plausible("step", *setup.settings.step, quantities::step);
  if (setup.settings.budget) check_plausible("budget", *setup.settings.budget, quantities::budget);
  Cut cut = whole_cut(checked("the cloth", setup.mesh), setup.fabric);
  for (Cut::Patch& patch : cut.patches) patch.damping = default_damping;
  Model model(setup.mesh, std::move(cut));
  model.gravity = setup.gravity;
  model.surfaces = surfaces_of(setup, model);
  for (const int vertex : setup.pins) check_index("vertex", vertex, model.vertices());
  model.pins = {{.vertices = setup.pins}};
  return model;
}

}  // namespace

struct RealtimeCloth::Parts {
  explicit Parts(const ClothSetup& setup) : Parts(setup, model_of(setup)) {}

  Parts(const ClothSetup& setup, const Model& model)
      : simulator(model, {.solver = Solver::realtime, .realtime = setup.settings},
                  {.state = initial_state(model)}),
        positions(model.vertices()) {
    for (const int vertex : setup.pins) controls.pins[vertex] = setup.mesh.positions[vertex];
    // Every collider has its points from the start, so that moving it allocates nothing.
    for (int collider = 0; collider < count(setup.colliders); ++collider) {
      model.add_collider_points(collider, 0, controls.colliders.emplace_back().points);
    }
    simulator.copy_positions(positions);
  }

  /// As they start.
  [[nodiscard]] std::span<const Vec3> points_of(int collider) const {
    check_index("collider", collider, count(controls.colliders));
    return simulator.model().surfaces.collider_points(collider);
  }

  Simulator simulator;
  Controls controls;
  std::vector<Float3> positions;
};

RealtimeCloth::RealtimeCloth(const ClothSetup& setup) : parts_(std::make_unique<Parts>(setup)) {}
RealtimeCloth::RealtimeCloth(RealtimeCloth&& other) noexcept = default;
RealtimeCloth& RealtimeCloth::operator=(RealtimeCloth&& other) noexcept = default;
RealtimeCloth::~RealtimeCloth() = default;

void RealtimeCloth::move_pin(int pin, Vec3 position) {
  const std::vector<int>& vertices = parts_->simulator.model().pins[0].vertices;
  check_index("pin", pin, count(vertices));
  check_finite("a pin's position", {&position, 1});
  parts_->controls.pins[vertices[pin]] = position;
}

void RealtimeCloth::move_collider(int collider, Vec3 offset_from_start) {
  check_finite("a collider's offset", {&offset_from_start, 1});
  const std::span<const Vec3> start = parts_->points_of(collider);
  std::vector<Vec3>& points = parts_->controls.colliders[collider].points;
  points.assign(start.begin(), start.end());
  for (Vec3& point : points) point += offset_from_start;
}

void RealtimeCloth::deform_collider(int collider, std::span<const Vec3> positions) {
  check_finite("a collider's position", positions);
  if (positions.size() != parts_->points_of(collider).size() ||
      parts_->simulator.model().surfaces.bodies[collider + 1].shape.is_analytic()) {
    throw Error(
        fmt::format("collider {} is not a mesh of {} vertices", collider, positions.size()));
  }
  Controls::Collider& own = parts_->controls.colliders[collider];
  own.points.assign(positions.begin(), positions.end());
  own.deforms = true;
}

void RealtimeCloth::set_wind(Vec3 wind) {
  check_finite("the wind", {&wind, 1});
  parts_->controls.air.wind = wind;
}

void RealtimeCloth::step(double seconds) {
  if (!(seconds >= 0 && seconds <= 1)) throw Error("a step must last from 0 to 1 s");
  constexpr double instant = 1e-7;  // s. Whatever moved in less would get a huge velocity.
  if (seconds < instant) return;
  parts_->simulator.advance(parts_->controls, seconds);
  parts_->simulator.copy_positions(parts_->positions);
}

double RealtimeCloth::finest_motion() const { return parts_->simulator.solver().finest_motion(); }

std::span<const Float3> RealtimeCloth::positions() const { return parts_->positions; }

}  // namespace muslin
