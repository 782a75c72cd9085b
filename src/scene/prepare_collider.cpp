#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "base/limits.hpp"
#include "formats/mesh/gltf/gltf_file.hpp"
#include "formats/mesh/point_cache.hpp"
#include "geometry/parting_seams.hpp"
#include "model/quantities.hpp"
#include "scene/painter.hpp"
#include "scene/preparing.hpp"

namespace muslin {
namespace {

/// Positions in the mesh's units at a time of its animation, and a share of the way there from
/// rest.
struct Deformation {
  std::function<std::vector<Vec3>(double time, double share)> positions;
  double duration = 0;
};

std::optional<Primitive> primitive_of(const Scene::Collider& given) {
  return std::visit(
      []<typename Kind>(const Kind& shape) -> std::optional<Primitive> {
        if constexpr (std::is_constructible_v<Primitive, Kind>) return shape;
        return std::nullopt;
      },
      given.shape);
}

PointCache cache_of(const Scene::Collider& given, int points) {
  if (const auto* cache = std::get_if<Scene::Cache>(&given.animation)) return {cache->file, points};
  const auto& frames = std::get<Scene::Frames>(given.animation);
  if (frames.empty()) throw Error("it has no frames");
  for (int frame = 0; frame < count(frames); ++frame) {
    if (count(frames[frame]) != points) {
      throw Error(fmt::format("frame {} has {} vertices, but the mesh has {}", frame,
                              frames[frame].size(), points));
    }
    if (!std::ranges::all_of(frames[frame],
                             [](Vec3 point) { return norm(point) < farthest_coordinate; })) {
      throw Error(fmt::format("frame {} holds something that is not a usable number", frame));
    }
  }
  return PointCache(frames);
}

Deformation deformation_of(const Scene::Collider& given, const std::vector<Vec3>& rest,
                           double scene_fps, const SceneKey& key) {
  if (std::holds_alternative<std::monostate>(given.animation)) {
    return {[rest](double /*time*/, double /*share*/) { return rest; }};
  }
  if (const auto* clips = std::get_if<Scene::Clips>(&given.animation)) {
    const SceneKey own = key / (clips->names.empty() ? "animation" : "clip");
    const Skeleton skeleton =
        own.at([&] { return read_gltf_animation(clips->file, clips->names); });
    if (posed(skeleton, 0).size() != rest.size()) {
      own.fail("the mesh is not that of the animation's file");
    }
    return {[skeleton](double time, double share) { return posed(skeleton, time, share); },
            duration(skeleton)};
  }
  const auto cache = (key / "cache").at([&] {
    return std::make_shared<PointCache>(cache_of(given, count(rest)));
  });
  const double fps = given.fps.value_or(scene_fps);
  return {[cache, fps, rest](double time, double share) {
            std::vector<Vec3> positions = cache->at(time * fps);
            for (int i = 0; i < count(rest); ++i) positions[i] = lerp(rest[i], positions[i], share);
            return positions;
          },
          cache->last_frame() / fps};
}

/// The time of an animation that plays, and the share of the way from rest that it has eased in.
std::pair<double, double> playing(double time, double ease_in, double period) {
  const double eased = ease_in > 0 ? std::clamp(time / ease_in, 0.0, 1.0) : 1;
  const double played = std::max(time - ease_in, 0.0);
  return {period > 0 ? std::fmod(played, period) : played, eased * eased * (3 - 2 * eased)};
}

Box3 bounds_of_cloth(const PreparedScene& scene) {
  Box3 box;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    box = merged(box, bounds(cloth.start.positions));
  }
  return box;
}

/// Weights that differ show in almost any pose, so a few are enough.
void open_seams(PreparedScene::Collider& collider, double duration) {
  constexpr int poses = 11;
  if (collider.welded.source_vertices.size() == collider.positions.size()) return;
  std::vector<std::vector<Vec3>> frames;
  for (int i = 1; i <= poses; ++i) frames.push_back(collider.positions_at(duration * i / poses));
  open_parting_seams(collider.welded, frames);
}

std::vector<double> frictions_of(const Scene::Collider& given,
                                 const PreparedScene::Object& collider, PreparedScene& scene,
                                 const SceneKey& key) {
  const Painter painter(given.paint, collider, key);
  painter.warn_of_empty_masks(scene.warnings);
  std::vector<double> frictions;
  for (const PreparedScene::Coat& coat : painter.by_vertex(&Scene::Paint::friction)) {
    frictions.push_back(coat.over(given.friction));
  }
  return frictions;
}

}  // namespace

PreparedScene::Collider prepare_collider(const Scene::Collider& given, PreparedScene& scene,
                                         const SceneKey& key) {
  const std::optional<Primitive> primitive = primitive_of(given);
  PreparedScene::Collider collider;
  collider.source = {
      .name =
          unique_name(given.name, fmt::format("collider{}", scene.colliders.size()), scene, key),
      .mesh = primitive ? in_unit(surface_of(*primitive, bounds_of_cloth(scene)), given.unit)
                        : given_mesh(given).value(),
      .unit = given.unit,
      .folder = given.folder};
  collider.deforms = !std::holds_alternative<std::monostate>(given.animation);
  collider.moves = collider.deforms || !given.motion.keys.empty();

  const Motion placement = placement_of(collider.source, given.translate, given.rotate);
  std::vector<Vec3> placed = collider.source.mesh.positions;
  for (Vec3& position : placed) position = moved_by(placement, 0, given.unit * position);
  const auto* plane = std::get_if<Plane>(&given.shape);
  const Motion motion =
      motion_of(given.motion, plane != nullptr ? plane->point : centre(bounds(placed)));
  if (!collider.deforms) {
    collider.shape = {primitive, composed(affine_at(motion, 0), affine_at(placement, 0))};
  }

  const auto deformation = deformation_of(given, collider.source.mesh.positions, scene.fps, key);
  collider.positions_at = [placement, motion, unit = given.unit, name = collider.source.name,
                           deformation, ease_in = given.ease_in, loops = given.loop](double time) {
    std::vector<Vec3> positions =
        std::apply(deformation.positions, playing(time, ease_in, loops ? deformation.duration : 0));
    for (Vec3& position : positions) {
      position = moved_by(motion, time, moved_by(placement, 0, unit * position));
      if (!(norm(position) < 10 * quantities::coordinate.highest)) {
        throw Error(fmt::format(
            "'{}' has no usable position at {:g} s; check its file and its units", name, time));
      }
    }
    return positions;
  };
  collider.positions = collider.positions_at(0);
  weld_object(collider, scene.welding, key);
  if (collider.deforms) open_seams(collider, given.ease_in + deformation.duration);
  collider.frictions = frictions_of(given, collider, scene, key);
  if (given.force) {
    collider.rigid = rigid_of(collider, count(scene.colliders), 0);
    collider.rigid->force = *given.force;
  }
  constexpr double largest_collider = 100;  // m
  if (!primitive) check_size(collider, largest_collider, scene);
  return collider;
}

}  // namespace muslin
