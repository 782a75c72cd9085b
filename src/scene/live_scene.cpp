#include "scene/live_scene.hpp"

#include "fabric/fabric.hpp"
#include "geometry/shapes.hpp"
#include "realtime/playback.hpp"

namespace muslin {
namespace {

constexpr double fastest_drag = 6;  // m/s

/// Shortened, if it is longer than that.
Vec3 at_most(Vec3 vector, double length) {
  return norm(vector) > length ? length * normalized(vector) : vector;
}

}  // namespace

LiveScene::LiveScene(const std::filesystem::path& file, std::uint64_t seed)
    : scene_(read_scene(file)), world_(build_world(scene_)), model_(world_.model) {
  air = scene_.air;
  air.seed = seed;
  reset();
}

void LiveScene::reset() {
  frame_ = 0;
  surfaces_ = world_.surfaces;
  points_ = surfaces_.mesh.positions;
  offsets_.assign(surfaces_.bodies.size(), {});
  wanted_offsets_ = offsets_;
  pins_.clear();
  grab_.reset();
  holds_ = first_holds(world_, frame_time);
  restart(first_state(scene_, world_));
}

void LiveScene::restart(const State& state) {
  solver_.emplace(model_, surfaces_, scene_.realtime, holds_);
  solver_->load(state, std::span(points_).subspan(surfaces_.cloth_points));
}

void LiveScene::restart() {
  State state;
  solver_->save(state);
  // The new solver may have another carrier, or none.
  state.pose.positions.resize(surfaces_.cloth_points);
  state.velocities.resize(surfaces_.cloth_points);
  state.last_step = 0;
  restart(state);
}

void LiveScene::gather_holds(double end_time, const std::vector<Vec3>& colliders) {
  holds_.clear();
  add_holds(world_, end_time, frame_time, colliders, holds_);
  holds_.insert(holds_.end(), pins_.begin(), pins_.end());
  if (!grab_) return;
  const auto is_grabbed = [&](const Hold& hold) { return hold.vertex == grab_->vertex; };
  if (std::ranges::any_of(holds_, is_grabbed)) return;
  // A bounded reach bounds the pull, so that the hand cannot tear the cloth through things.
  const Vec3 place = points_[grab_->vertex];
  const double reach = extent(model_.mesh) / 10;
  holds_.push_back(
      {grab_->vertex, place + at_most(grab_->target - place, reach), grab_->stiffness});
}

void LiveScene::step() {
  const double end_time = ++frame_ * frame_time;
  std::vector<Vec3> colliders = world_.collider_points(end_time);
  const std::vector<Vec3>& start = surfaces_.mesh.positions;
  const int cloth = surfaces_.cloth_points;
  colliders.insert(colliders.end(), start.begin() + cloth + count(colliders), start.end());
  for (int body = 0; body < count(offsets_); ++body) {
    offsets_[body] += at_most(wanted_offsets_[body] - offsets_[body], fastest_drag * frame_time);
  }
  for (int i = 0; i < count(colliders); ++i) colliders[i] += offsets_[surfaces_.body_of[cloth + i]];
  gather_holds(end_time, colliders);
  solver_->advance({.time = end_time - frame_time,
                    .duration = frame_time,
                    .holds = holds_,
                    .colliders = colliders,
                    .air = air});
  std::ranges::copy(colliders,
                    std::ranges::transform(solver_->positions(), points_.begin(), widened).out);
}

void LiveScene::grab(std::optional<int> vertex, Vec3 target) {
  grab_.reset();
  if (!vertex) return;
  double mass = 0;
  for (int i = 0; i < surfaces_.cloth_points; ++i) mass += model_.mass(i);
  constexpr double sag = 0.04;  // Of the cloth's size, when all of it hangs from the hand.
  grab_ = {*vertex, target, mass * standard_gravity / (sag * extent(model_.mesh))};
}

void LiveScene::toggle_pin(int vertex) {
  const double beside = extent(model_.mesh) / 30;
  const auto is_beside = [&](const Hold& pin) {
    return norm(pin.target - points_[vertex]) < beside;
  };
  if (std::erase_if(pins_, is_beside) == 0) pins_.push_back({vertex, points_[vertex]});
  gather_holds(frame_ * frame_time, {points_.begin() + surfaces_.cloth_points, points_.end()});
}

void LiveScene::add_sphere() {
  const Box3 box = bounds(std::span(points_).first(surfaces_.cloth_points));
  const double radius = extent(model_.mesh) / 8;
  const Vec3 middle{box.high.x + 1.5 * radius, centre(box).y + 2.2 * radius * added_spheres(),
                    centre(box).z};
  const Mesh sphere = weld(capsule_solid(middle, middle, radius)).mesh;
  surfaces_.add(sphere, {.friction = default_friction, .shape = Shape::capsule});
  points_.insert(points_.end(), sphere.positions.begin(), sphere.positions.end());
  offsets_.emplace_back();
  wanted_offsets_.emplace_back();
  restart();
}

void LiveScene::set_fabric(const Fabric& fabric) {
  check(fabric);
  Cut cut = model_.cut;
  std::ranges::fill(cut.fabrics, fabric);
  model_ = Model(model_.mesh, std::move(cut), {});
  model_.gravity = world_.model.gravity;
  restart();
}

std::vector<double> LiveScene::strains() const {
  const Strains batches = model_.shell.strains({.positions = points_});
  std::vector<double> strains(model_.mesh.triangles.size());
  for (int i = 0; i < count(strains); ++i) {
    const auto& [weft, warp, shear] = batches[i / lane_count];
    strains[i] = std::ranges::max(weft[i % lane_count], warp[i % lane_count], {},
                                  [](double strain) { return std::abs(strain); });
  }
  return strains;
}

std::vector<Mesh> LiveScene::levels() const {
  const Stepper& stepper = solver_->stepper();
  std::vector<Mesh> levels;
  const auto add = [&](const std::vector<Triangle>& triangles, std::span<const Float3> places,
                       Vec3 origin) {
    Mesh& level = levels.emplace_back(Mesh{.triangles = triangles});
    for (const Float3 place : places) level.positions.push_back(origin + widened(place));
  };
  if (solver_->is_carried()) add(stepper.model().mesh.triangles, stepper.positions(), {});
  for (const Hierarchy::Layer& layer : std::span(stepper.hierarchy().layers()).subspan(1)) {
    add(layer.triangles, layer.places, stepper.origin());
  }
  return levels;
}

}  // namespace muslin
