#include <fmt/core.h>

#include "collision/untangle.hpp"
#include "fabric/fabric.hpp"
#include "fabric/quantities.hpp"
#include "model/quantities.hpp"
#include "muslin/error.hpp"
#include "muslin/realtime.hpp"
#include "simulation/simulator.hpp"
#include "simulation/steering.hpp"

namespace muslin {
namespace {

const Mesh& checked(std::string_view what, const Mesh& mesh) {
  check_finite(fmt::format("a position of {}", what), mesh.positions);
  if (mesh.triangles.empty()) throw Error(fmt::format("{} has no triangles", what));
  if (!mesh.uvs.empty() && mesh.uvs.size() != mesh.positions.size()) {
    throw Error(fmt::format("{} must have one UV for each vertex, or none", what));
  }
  std::vector<bool> used(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const int corner : triangle) {
      checked_index(fmt::format("{}'s vertex", what), corner, count(used));
      used[corner] = true;
    }
  }
  if (const auto unused = std::find(used.begin(), used.end(), false); unused != used.end()) {
    throw Error(fmt::format("{}'s vertex {} is in no triangle", what, unused - used.begin()));
  }
  return mesh;
}

/// Nothing for a mesh.
template <typename Shape>
std::optional<Primitive> checked_primitive(const Shape& shape) {
  if constexpr (std::is_same_v<Shape, Mesh>) {
    return std::nullopt;
  } else {
    const auto check_size = [](std::string_view what, double size) {
      if (!(size > 1e-4 && size < 1e3)) {
        throw Error(fmt::format("{} must be from 0.1 mm to 1 km", what));
      }
    };
    if constexpr (requires { shape.center; }) {
      check_finite("a collider's centre", {&shape.center, 1});
    }
    if constexpr (requires { shape.from; }) {
      check_finite("a capsule's end", std::array{shape.from, shape.to});
      check_size("a capsule's length", norm(shape.to - shape.from));
    }
    if constexpr (requires { shape.radius; }) check_size("a collider's radius", shape.radius);
    if constexpr (requires { shape.size; }) {
      for (int axis = 0; axis < 3; ++axis) check_size("a box's size", component(shape.size, axis));
    }
    if constexpr (requires { shape.normal; }) {
      check_finite("a plane's point or normal", std::array{shape.point, normalized(shape.normal)});
    }
    return shape;
  }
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
    if (const auto primitive =
            std::visit([](const auto& own) { return checked_primitive(own); }, shape)) {
      surfaces.add(weld(surface_of(*primitive, bounds(setup.mesh.positions))).mesh,
                   {.friction = friction}, {.shape = {primitive}});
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
  for (const int vertex : setup.pins) checked_index("vertex", vertex, model.vertices());
  model.pins = {{.vertices = setup.pins}};
  return model;
}

}  // namespace

struct RealtimeCloth::Parts {
  explicit Parts(const ClothSetup& setup) : Parts(setup, model_of(setup)) {}

  Parts(const ClothSetup& setup, const Model& model)
      : simulator(model, {.solver = Solver::realtime, .realtime = setup.settings},
                  {.state = initial_state(model)}),
        steering(simulator, {}),
        positions(model.vertices()) {
    Controls& controls = steering.controls;
    for (const int vertex : setup.pins) controls.pins[vertex] = setup.mesh.positions[vertex];
    // Every collider has its points from the start, so that moving it allocates nothing.
    for (int collider = 0; collider < count(setup.colliders); ++collider) {
      model.add_collider_points(collider, 0, controls.colliders[collider].points);
      const auto* plane = std::get_if<Plane>(&setup.colliders[collider].shape);
      pivots.push_back(plane != nullptr ? plane->point : centre(bounds(points_of(collider))));
    }
    if (!setup.skin.empty() && count(setup.skin) != model.vertices()) {
      throw Error("the skin must have one entry for each vertex, or none");
    }
    std::map<int, SkinVertex> skin;
    for (const SkinVertex& own : setup.skin) skin.emplace(count(skin), own);
    steering.set_skin(skin);
    simulator.copy_positions(positions);
  }

  /// As they start.
  [[nodiscard]] std::span<const Vec3> points_of(int collider) const {
    checked_index("collider", collider, count(steering.controls.colliders));
    return simulator.model().surfaces.collider_points(collider);
  }

  Simulator simulator;
  Steering steering;
  std::vector<Float3> positions;
  std::vector<Vec3> pivots;  // By collider.
};

RealtimeCloth::RealtimeCloth(const ClothSetup& setup) : parts_(std::make_unique<Parts>(setup)) {}
RealtimeCloth::RealtimeCloth(RealtimeCloth&& other) noexcept = default;
RealtimeCloth& RealtimeCloth::operator=(RealtimeCloth&& other) noexcept = default;
RealtimeCloth::~RealtimeCloth() = default;

void RealtimeCloth::move_pin(int pin, Vec3 position) {
  const std::vector<int>& vertices = parts_->simulator.model().pins[0].vertices;
  checked_index("pin", pin, count(vertices));
  check_finite("a pin's position", {&position, 1});
  parts_->steering.controls.pins[vertices[pin]] = position;
}

void RealtimeCloth::move_collider(int collider, Vec3 offset_from_start, Vec3 rotation) {
  const Vec3 pivot = parts_->pivots[checked_index("collider", collider, count(parts_->pivots))];
  parts_->steering.move_collider(collider, pivot, offset_from_start, rotation);
}

void RealtimeCloth::deform_collider(int collider, std::span<const Vec3> positions) {
  check_finite("a collider's position", positions);
  if (positions.size() != parts_->points_of(collider).size() ||
      parts_->simulator.model().surfaces.bodies[collider + 1].shape.is_analytic()) {
    throw Error(
        fmt::format("collider {} is not a mesh of {} vertices", collider, positions.size()));
  }
  Controls::Collider& own = parts_->steering.controls.colliders[collider];
  own.points.assign(positions.begin(), positions.end());
  own.deforms = true;
}

void RealtimeCloth::set_wind(Vec3 wind) {
  check_finite("the wind", {&wind, 1});
  parts_->steering.controls.air.wind = wind;
}

void RealtimeCloth::move_character(Vec3 translation, Vec3 rotation, double felt) {
  parts_->steering.move_character(translation, rotation, felt);
}

void RealtimeCloth::teleport(Vec3 translation, Vec3 rotation) {
  parts_->steering.teleport(translation, rotation);
  parts_->simulator.copy_positions(parts_->positions);
}

void RealtimeCloth::move_joints(std::span<const Joint> joints) {
  parts_->steering.move_joints(joints);
}

void RealtimeCloth::reset() {
  parts_->steering.reset();
  parts_->simulator.copy_positions(parts_->positions);
}

void RealtimeCloth::step(double seconds) {
  if (!(seconds >= 0 && seconds <= 1)) throw Error("a step must last from 0 to 1 s");
  constexpr double instant = 1e-7;  // s. Whatever moved in less would get a huge velocity.
  if (seconds < instant) return;
  parts_->simulator.advance(parts_->steering.controls, seconds);
  parts_->simulator.copy_positions(parts_->positions);
}

double RealtimeCloth::finest_motion() const { return parts_->simulator.solver().finest_motion(); }

std::span<const Float3> RealtimeCloth::positions() const { return parts_->positions; }

}  // namespace muslin
