#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string_view>
#include <variant>

#include "base/limits.hpp"
#include "fabric/fabric.hpp"
#include "fabric/quantities.hpp"
#include "model/quantities.hpp"
#include "scene/preparing.hpp"

namespace muslin {
namespace {

void check_range(const SceneKey& key, std::string_view name, std::optional<double> value,
                 const Quantity& kind) {
  if (value) (key / name).at([&] { check_plausible(name, *value, kind); });
}

void check_range(const SceneKey& key, std::string_view name, Vec3 value,
                 const Quantity& kind = quantities::coordinate) {
  for (const double part : {value.x, value.y, value.z}) check_range(key, name, part, kind);
}

void check_range(const SceneKey& key, std::string_view name, const Scene::ByThread& value,
                 const Quantity& kind) {
  for (const std::optional<double> part : {value.warp, value.weft}) {
    check_range(key, name, part, kind);
  }
}

void check_sizes(const SceneKey& key, std::string_view name,
                 std::initializer_list<std::optional<double>> sizes) {
  for (const std::optional<double> size : sizes) check_range(key, name, size, quantities::size);
}

void check_normal(const SceneKey& key, Vec3 normal) {
  if (!std::isnormal(norm(normal))) (key / "normal").fail("normal has no direction");
}

void check_ends(const SceneKey& key, Vec3 from, Vec3 to) {
  check_range(key, "from", from);
  check_range(key, "to", to);
  if (norm(to - from) < quantities::size.lowest) {
    (key / "to").fail("'from' and 'to' are the same point");
  }
}

/// Whichever of these fields a built-in shape has.
void check_fields(const SceneKey& key, const auto& shape) {
  if constexpr (requires { shape.center; }) check_range(key, "center", shape.center);
  if constexpr (requires { shape.point; }) check_range(key, "point", shape.point);
  if constexpr (requires { shape.normal; }) check_normal(key, shape.normal);
  if constexpr (requires { shape.from; }) check_ends(key, shape.from, shape.to);
  if constexpr (requires { shape.radius; }) check_sizes(key, "radius", {shape.radius});
  if constexpr (requires { shape.radii; }) {
    check_sizes(key, "radius", {shape.radii[0], shape.radii[1]});
  }
  if constexpr (requires { shape.resolution; }) check_sizes(key, "resolution", {shape.resolution});
  if constexpr (requires { shape.size; }) check_sizes(key, "size", {shape.size.x, shape.size.y});
  if constexpr (requires { shape.size.z; }) check_sizes(key, "size", {shape.size.z});
  if constexpr (requires { shape.side; }) check_fields(key, shape.side);
}

/// `shape_keys` are in the order of the shape's alternatives.
void check_object(const SceneKey& key, const auto& object,
                  std::initializer_list<std::string_view> shape_keys) {
  const SceneKey shape = key / shape_keys.begin()[object.shape.index()];
  if (const std::optional<PolyMesh> mesh = given_mesh(object)) shape.at([&] { check(*mesh); });
  std::visit([&](const auto& own) { check_fields(shape, own); }, object.shape);
  check_sizes(key, "units", {object.unit});
  check_range(key, "translate", object.translate);
  check_range(key, "rotate", object.rotate, quantities::angle);
}

void check_motion(const SceneKey& key, const Scene::Motion& motion) {
  check_range(key, "pivot", motion.pivot.value_or(Vec3{}));
  for (int i = 0; i < count(motion.keys); ++i) {
    const SceneKey own = (key / "motion")[i];
    check_range(own, "time", motion.keys[i].time, quantities::time);
    check_range(own, "translate", motion.keys[i].translate);
    check_range(own, "rotate", motion.keys[i].rotate, quantities::angle);
    if (i > 0 && motion.keys[i].time <= motion.keys[i - 1].time) {
      (own / "time").fail("each key must be later than the one before");
    }
  }
}

void check_gas(const SceneKey& cloth, const Scene::Gas& gas) {
  const SceneKey key = cloth / key_of(gas.kind);
  check_range(cloth, "gas_density", gas.density, quantities::gas_density);
  if (gas.keys.empty()) key.fail("expected a value, or keys: [{ time = 0, value = 1 }, ...]");
  if (gas.kind == Scene::Gas::Kind::pressure && gas.keys.size() > 1) {
    key.fail("sealed gas cannot have keys; use held_pressure");
  }
  for (int i = 0; i < count(gas.keys); ++i) {
    check_range(key[i], "time", gas.keys[i].x, quantities::time);
    check_range(
        key[i], "value", gas.keys[i].y,
        gas.kind == Scene::Gas::Kind::volume ? quantities::volume_ratio : quantities::pressure);
    if (i > 0 && gas.keys[i].x <= gas.keys[i - 1].x) {
      (key[i] / "time").fail("each key must be later than the one before");
    }
  }
}

/// `allowed` names the values that this kind of thing can be painted with.
void check_paint(const SceneKey& owner, const std::vector<Scene::Paint>& coats,
                 std::initializer_list<std::string_view> allowed) {
  for (int i = 0; i < count(coats); ++i) {
    const SceneKey key = (owner / "paint")[i];
    const std::string advice = fmt::format("this paint takes {}", fmt::join(allowed, " or "));
    bool has_value = false;
    const auto check_value = [&](std::string_view name, std::optional<double> value,
                                 const Quantity& kind) {
      if (value && std::ranges::count(allowed, name) == 0) {
        (key / name).fail(fmt::format("{}, not {}", advice, name));
      }
      check_range(key, name, value, kind);
      has_value = has_value || value;
    };
    check_value("stretch", coats[i].stretch, quantities::stiffening);
    check_value("bending", coats[i].bending, quantities::stiffening);
    check_value("friction", coats[i].friction, quantities::friction);
    check_value("stiffness", coats[i].stiffness, quantities::pin_stiffness);
    if (!has_value) key.fail(advice + ", but has no value");
  }
}

void check_construction(const SceneKey& key, const Scene::Cloth& cloth) {
  for (int i = 0; i < count(cloth.elastic); ++i) {
    const SceneKey own = (key / "elastic")[i];
    check_range(own, "length", cloth.elastic[i].length, quantities::elastic_length);
    check_range(own, "stiffness", cloth.elastic[i].stiffness, quantities::elastic_stiffness);
  }
  for (int i = 0; i < count(cloth.folds); ++i) {
    check_range((key / "folds")[i], "angle", cloth.folds[i].angle, quantities::fold_angle);
  }
  for (int i = 0; i < count(cloth.tacks); ++i) {
    check_range((key / "tacks")[i], "length", cloth.tacks[i].length, quantities::tack_length);
  }
  check_range(key, "seam_stiffness", cloth.seam_stiffness, quantities::seam_stiffness);
}

void check_cloth(const SceneKey& key, const Scene::Cloth& cloth) {
  check_object(key, cloth, {"mesh", "mesh", "rectangle", "pillow", "disc", "tube", "sphere"});
  (key / "fabric").at([&] { check(cloth.fabric); });
  for (const auto& entry : cloth.fabrics) {
    (key / "fabrics" / entry.first).at([&] { check(entry.second); });
  }
  check_range(key, "velocity", cloth.velocity, quantities::speed);
  check_range(key, "shrink", cloth.shrink, quantities::shrinkage);
  check_range(key, "damping", cloth.damping, quantities::damping);
  check_range(key, "gap", cloth.gap, quantities::gap);
  if (const auto* spacing = std::get_if<double>(&cloth.proxy)) {
    check_range(key, "proxy", *spacing, quantities::size);
  }
  check_range(key, "layer", cloth.layer, quantities::layer);
  check_range(key, "tear_strain", cloth.tear_strain, quantities::tear_strain);
  check_range(key, "tear_force", cloth.tear_force, quantities::tear_force);
  check_range(key, "seam_strength", cloth.seam_strength, quantities::seam_share);
  check_range(key, "start_frame", cloth.start_frame, quantities::frame);
  if (cloth.start_frame && !std::holds_alternative<Scene::Cache>(cloth.start)) {
    (key / "start_frame").fail("start_frame needs a start that is a PC2 file or numbered meshes");
  }
  check_paint(key, cloth.paint, {"stretch", "bending", "friction"});
  check_construction(key, cloth);
  if (cloth.gas) check_gas(key, *cloth.gas);
  for (int i = 0; i < count(cloth.pins); ++i) {
    const Scene::Pin& pin = cloth.pins[i];
    const SceneKey own = (key / "pins")[i];
    check_range(own, "stiffness", pin.stiffness, quantities::pin_stiffness);
    check_range(own, "release", pin.release, quantities::time);
    check_motion(own, pin.motion);
    check_paint(own, pin.paint, {"stiffness"});
    if (pin.attach && !pin.motion.keys.empty()) {
      (own / "attach").fail("a pin has a motion or is attached, not both");
    }
  }
}

void check_collider(const SceneKey& key, const Scene::Collider& collider) {
  check_object(key, collider, {"mesh", "mesh", "plane", "sphere", "box", "cylinder", "capsule"});
  check_range(key, "friction", collider.friction, quantities::friction);
  check_range(key, "fps", collider.fps, quantities::frame_rate);
  check_range(key, "ease_in", collider.ease_in, quantities::time);
  check_range(key, "force", collider.force, quantities::jaw_force);
  check_motion(key, collider.motion);
  check_paint(key, collider.paint, {"friction"});
  if (!collider.paint.empty() && !given_mesh(collider)) {
    (key / "paint").fail("only a collider that is a mesh can be painted");
  }
  if (std::holds_alternative<Plane>(collider.shape) && collider.rotate != Vec3{}) {
    (key / "rotate").fail("turn a plane by its normal");
  }
}

void check_body(const SceneKey& key, const Scene::Body& body) {
  check_object(key, body, {"mesh", "mesh", "sphere", "box", "cylinder", "capsule"});
  check_range(key, "mass", body.mass, quantities::body_mass);
  check_range(key, "friction", body.friction, quantities::friction);
  check_range(key, "velocity", body.velocity, quantities::speed);
  check_range(key, "spin", body.spin, quantities::spin);
}

}  // namespace

void check_values(const Scene& scene) {
  const SceneKey root(scene);
  check_range(root, "duration", scene.duration, quantities::time);
  check_range(root, "settle", scene.settle, quantities::settling);
  check_range(root, "fps", scene.fps, quantities::frame_rate);
  (root / "duration").at([&] {
    check_limit(std::round(scene.duration * scene.fps), limits::frames);
  });
  check_range(root, "gravity", scene.gravity, quantities::acceleration);
  check_range(root / "air", "density", scene.air.density, quantities::air_density);
  check_range(root / "air", "wind", scene.air.wind, quantities::speed);
  check_range(root / "air", "gusts", scene.air.gusts, quantities::gustiness);
  check_range(root / "realtime", "step", scene.realtime.step, quantities::step);
  check_range(root / "realtime", "restitution", scene.realtime.restitution,
              quantities::restitution);
  check_range(root / "realtime", "budget", std::optional<double>(scene.realtime.budget),
              quantities::budget);
  if (scene.cloths.empty()) (root / "cloth").fail("a scene needs at least one [[cloth]]");
  for (int i = 0; i < count(scene.cloths); ++i) check_cloth((root / "cloth")[i], scene.cloths[i]);
  for (int i = 0; i < count(scene.colliders); ++i) {
    check_collider((root / "collider")[i], scene.colliders[i]);
  }
  for (int i = 0; i < count(scene.bodies); ++i) check_body((root / "body")[i], scene.bodies[i]);
}

}  // namespace muslin
