#include <fmt/core.h>

#include <memory>

#include "fabric/quantities.hpp"
#include "formats/mesh/gltf/gltf_file.hpp"
#include "formats/mesh/point_cache.hpp"
#include "geometry/shapes.hpp"
#include "scene/reading.hpp"

namespace muslin {
namespace {

/// A square around the cloth, far wider than cloth will travel.
PolyMesh plane_sheet(Vec3 point, Vec3 normal, const Scene& scene) {
  Box3 box;
  for (const Scene::Cloth& cloth : scene.cloths) {
    box = merged(box, bounds(cloth.welded.mesh.positions));
  }
  const double side = 2000 + 100 * diagonal(box);
  // Off centre, so that the square's diagonal does not lie under the cloth.
  const auto [u, v] = perpendiculars(normal);
  return rectangle_sheet(
      {side, side}, {1, 1},
      {point + reject(centre(box) - point, normal) + side / 8 * (u + 0.3 * v), normal});
}

std::optional<PolyMesh> read_solid(const TomlTable& collider, std::string_view kind,
                                   const Scene& scene) {
  if (kind == "mesh") return std::nullopt;
  const TomlTable table = collider.table(kind);
  if (kind == "plane") {
    table.allow({"point", "normal"});
    return plane_sheet(read_vector(table, "point", quantities::coordinate, Vec3{}),
                       read_direction(table, "normal"), scene);
  }
  if (kind == "sphere") {
    table.allow({"center", "radius"});
    const Vec3 middle = read_vector(table, "center", quantities::coordinate, Vec3{});
    return capsule_solid(middle, middle, table.quantity("radius", quantities::size));
  }
  if (kind == "box") {
    table.allow({"center", "size"});
    return box_solid(read_vector(table, "center", quantities::coordinate, Vec3{}),
                     read_vector(table, "size", quantities::size));
  }
  table.allow({"from", "to", "radius"});
  const auto [from, to] = read_ends(table);
  return (kind == "cylinder" ? cylinder_solid : capsule_solid)(
      from, to, table.quantity("radius", quantities::size));
}

/// Positions in the mesh's units at a time of its animation, and a share of the way there from
/// rest.
struct Deformation {
  std::function<std::vector<Vec3>(double time, double share)> positions;
  double duration = 0;
};

bool plays_clips(const TomlTable& table) {
  const bool plays = table.flag("animation", table.has("clip"));
  if (!plays && table.has("clip")) table.fail("clip", "a clip cannot play with animation = false");
  return plays;
}

Deformation read_deformation(const TomlTable& table, const PolyMesh& mesh, const Scene& scene) {
  if (plays_clips(table)) {
    const std::string_view key = table.has("clip") ? "clip" : "animation";
    if (!table.has("mesh") || !is_gltf(scene.files.back()) || table.has("cache")) {
      table.fail(key, "only a glTF mesh without a cache has an animation");
    }
    const std::vector<std::string> clips = table.texts("clip");
    const Skeleton skeleton =
        table.at(key, [&] { return read_gltf_animation(scene.files.back(), clips); });
    return {[skeleton](double time, double share) { return posed(skeleton, time, share); },
            duration(skeleton)};
  }
  if (!table.has("cache")) {
    return {[rest = mesh.positions](double /*time*/, double /*share*/) { return rest; }};
  }
  const std::filesystem::path path = read_path(table, "cache", scene);
  const auto cache =
      table.at("cache", [&] { return std::make_shared<PointCache>(path, count(mesh.positions)); });
  const double fps = table.optional_quantity("fps", quantities::frame_rate).value_or(scene.fps);
  return {[cache, fps, rest = mesh.positions](double time, double share) {
            std::vector<Vec3> positions = cache->at(time * fps);
            for (int i = 0; i < count(rest); ++i) positions[i] = lerp(rest[i], positions[i], share);
            return positions;
          },
          cache->last_frame() / fps};
}

}  // namespace

Scene::Collider read_collider(const TomlTable& table, Scene& scene) {
  table.allow({"name", "mesh", "plane", "sphere", "box", "cylinder", "capsule", "units",
               "translate", "rotate", "friction", "motion", "pivot", "animation", "clip", "cache",
               "fps", "ease_in", "loop"});
  const std::string_view kind =
      table.one_of({"mesh", "plane", "sphere", "box", "cylinder", "capsule"});
  Scene::Collider collider;
  const bool is_plane = kind == "plane";
  if (is_plane) collider.shape = Shape::plane;
  if (kind == "sphere" || kind == "capsule") collider.shape = Shape::capsule;
  collider.deforms = plays_clips(table) || table.has("cache");
  collider.source = read_source(table, fmt::format("collider{}", scene.colliders.size()),
                                read_solid(table, kind, scene), scene);
  collider.friction =
      table.optional_quantity("friction", quantities::friction).value_or(default_friction);
  if (is_plane && table.has("rotate")) table.fail("rotate", "turn a plane by its normal");
  const auto place = read_placement(table, collider.source);
  const Vec3 middle = is_plane
                          ? read_vector(table.table(kind), "point", quantities::coordinate, Vec3{})
                          : centre(bounds(place(collider.source.mesh.positions)));
  collider.positions_at = [place, name = collider.source.name, motion = read_motion(table, middle),
                           deformation = read_deformation(table, collider.source.mesh, scene),
                           ease = table.optional_quantity("ease_in", quantities::time).value_or(0),
                           loops = table.flag("loop", false)](double time) {
    const double eased = ease > 0 ? std::clamp(time / ease, 0.0, 1.0) : 1;
    const double played = std::max(time - ease, 0.0);
    std::vector<Vec3> positions = place(deformation.positions(
        loops && deformation.duration > 0 ? std::fmod(played, deformation.duration) : played,
        eased * eased * (3 - 2 * eased)));
    for (Vec3& position : positions) {
      position = moved_by(motion, time, position);
      if (!(norm(position) < 10 * quantities::coordinate.highest)) {
        throw Error(fmt::format(
            "'{}' has no usable position at {:g} s; check its file and its units", name, time));
      }
    }
    return positions;
  };
  collider.moves = collider.deforms || table.has("motion");
  collider.positions = collider.positions_at(0);
  finish_object(table, collider, scene);
  return collider;
}

}  // namespace muslin
