#include "scene/live_scene.hpp"

#include "fabric/fabric.hpp"
#include "geometry/ripper.hpp"
#include "geometry/shapes.hpp"
#include "solvers/realtime/playback.hpp"

namespace muslin {
namespace {

constexpr double fastest_drag = 6;  // m/s

/// Shortened, if it is longer than that.
Vec3 at_most(Vec3 vector, double length) {
  return norm(vector) > length ? length * normalized(vector) : vector;
}

}  // namespace

LiveScene::LiveScene(Scene scene, std::uint64_t seed)
    : scene_(std::move(scene)),
      whole_(build_world(scene_, Solver::realtime)),
      first_surfaces_(whole_.surfaces) {
  air = scene_.air;
  air.seed = seed;
  reset();
}

void LiveScene::reset() {
  whole_.surfaces = first_surfaces_;
  colliders_ = whole_.collider_points(0);
  offsets_.assign(first_surfaces_.bodies.size(), {});
  wanted_offsets_ = offsets_;
  pins_.clear();
  grab_.reset();
  state_ = first_state(scene_, whole_);
  world_.emplace(whole_, state_.rips);
  resume();
}

/// Before a change of the world.
void LiveScene::pause() {
  solver_->save(state_);
  // The new solver may have another carrier, or none.
  for (auto* values : {&state_.pose.positions, &state_.velocities, &state_.earlier_positions,
                       &state_.earlier_velocities}) {
    values->resize(surfaces().cloth_points);
  }
  state_.last_step = 0;
  state_.frictions.clear();
}

void LiveScene::resume() {
  points_ = state_.pose.positions;
  points_.insert(points_.end(), colliders_.begin(), colliders_.end());
  gather_holds(std::max(frame(), 1) * frame_time, colliders_);
  // A carrier would be too coarse for a cut.
  RealtimeSettings settings = scene_.realtime;
  settings.full_detail = settings.full_detail || !state_.rips.copies.empty();
  solver_.emplace(model(), surfaces(), settings, holds_);
  solver_->load(state_, colliders_);
}

void LiveScene::gather_holds(double end_time, const std::vector<Vec3>& colliders) {
  holds_.clear();
  add_holds(world_->now(), end_time, frame_time, colliders, holds_);
  holds_.insert(holds_.end(), pins_.begin(), pins_.end());
  if (!grab_) return;
  const auto is_grabbed = [&](const Hold& hold) { return hold.vertex == grab_->vertex; };
  if (std::ranges::any_of(holds_, is_grabbed)) return;
  // A bounded reach bounds the pull, so that the hand cannot tear the cloth through things.
  const Vec3 place = points_[grab_->vertex];
  const double reach = extent(model().mesh) / 10;
  holds_.push_back(
      {grab_->vertex, place + at_most(grab_->target - place, reach), grab_->stiffness});
}

void LiveScene::step() {
  const double end_time = (frame() + 1) * frame_time;
  colliders_ = whole_.collider_points(end_time);
  const Surfaces& start = whole_.surfaces;
  const int cloth = start.cloth_points;
  colliders_.insert(colliders_.end(), start.mesh.positions.begin() + cloth + count(colliders_),
                    start.mesh.positions.end());
  for (int body = 0; body < count(offsets_); ++body) {
    offsets_[body] += at_most(wanted_offsets_[body] - offsets_[body], fastest_drag * frame_time);
  }
  for (int i = 0; i < count(colliders_); ++i) colliders_[i] += offsets_[start.body_of[cloth + i]];
  gather_holds(end_time, colliders_);
  solver_->advance({.time = end_time - frame_time,
                    .duration = frame_time,
                    .holds = holds_,
                    .colliders = colliders_,
                    .air = air});
  std::ranges::copy(colliders_,
                    std::ranges::transform(solver_->positions(), points_.begin(), widened).out);
  if (!state_.gas.empty()) solver_->save(state_);
  const bool tore = tear(*solver_, *world_, state_);
  ++state_.frame;
  if (tore) resume();
}

void LiveScene::grab(std::optional<int> vertex, Vec3 target) {
  if (vertex && grab_ && grab_->vertex == *vertex) {
    grab_->target = target;
    return;
  }
  grab_.reset();
  if (!vertex) return;
  double mass = 0;
  for (int i = 0; i < surfaces().cloth_points; ++i) mass += model().mass(i);
  constexpr double sag = 0.04;  // Of the cloth's size, when all of it hangs from the hand.
  grab_ = {*vertex, target, mass * standard_gravity / (sag * extent(model().mesh))};
  if (!world_->can_tear()) return;
  // At full reach, the hand then pulls as hard as a strip of that width can bear.
  const std::vector<Material> materials = materials_of(model().cut);
  for (const Cut::Patch& patch : model().cut.patches) {
    const Vec3 stretch = materials[patch.fabric].stretch;
    const double strength =
        std::min(stretch.x * patch.strength.strains.x, stretch.y * patch.strength.strains.y);
    if (std::isfinite(strength)) grab_->stiffness = std::max(grab_->stiffness, 2 * strength);
  }
}

bool LiveScene::cut(int from, int to) {
  Rips trial = state_.rips;
  if (!Ripper(model().mesh, trial, 0).rip_through(std::array{from, to}, points_)) return false;
  pause();
  world_->cut(std::array{from, to}, frame(), state_);
  resume();
  return true;
}

void LiveScene::pump(int strokes) {
  pause();
  for (Chamber& chamber : whole_.model.chambers) {
    const Gas::Kind kind = chamber.gas.kind;
    const double factor = std::pow(kind == Gas::Kind::held ? 1.25 : 1.04, strokes);
    const double base = kind == Gas::Kind::sealed ? ambient_pressure : 0;
    for (Vec2& key : chamber.gas.keys) key.y = factor * (key.y + base) - base;
  }
  world_.emplace(whole_, state_.rips);
  resume();
}

void LiveScene::toggle_pin(int vertex) {
  const double beside = extent(model().mesh) / 30;
  const auto is_beside = [&](const Hold& pin) {
    return norm(pin.target - points_[vertex]) < beside;
  };
  if (std::erase_if(pins_, is_beside) == 0) pins_.push_back({vertex, points_[vertex]});
  gather_holds(frame() * frame_time, colliders_);
}

void LiveScene::add_sphere() {
  const Box3 box = bounds(std::span(points_).first(surfaces().cloth_points));
  const double radius = extent(model().mesh) / 8;
  const Vec3 middle{box.high.x + 1.5 * radius, centre(box).y + 2.2 * radius * added_spheres(),
                    centre(box).z};
  const Mesh sphere = weld(capsule_solid(middle, middle, radius)).mesh;
  pause();
  whole_.surfaces.add(sphere, {.friction = default_friction}, {.shape = Shape::capsule});
  colliders_.insert(colliders_.end(), sphere.positions.begin(), sphere.positions.end());
  offsets_.emplace_back();
  wanted_offsets_.emplace_back();
  world_.emplace(whole_, state_.rips);
  resume();
}

void LiveScene::set_fabric(const Fabric& fabric) {
  check(fabric);
  pause();
  Cut cut = whole_.model.cut;
  std::ranges::fill(cut.fabrics, fabric);
  Model changed(whole_.model.mesh, std::move(cut), {});
  changed.gravity = whole_.model.gravity;
  changed.chambers = whole_.model.chambers;
  whole_.model = std::move(changed);
  world_.emplace(whole_, state_.rips);
  resume();
}

std::vector<double> LiveScene::strains() const {
  const Strains batches = model().shell.strains({.positions = points_});
  std::vector<double> strains(model().mesh.triangles.size());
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
