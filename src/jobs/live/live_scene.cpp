#include "jobs/live/live_scene.hpp"

#include "fabric/fabric.hpp"
#include "geometry/triangle.hpp"
#include "scene/build_model.hpp"
#include "scene/output_meshes.hpp"

namespace muslin {
namespace {

constexpr double fastest_drag = 6;  // m/s

}  // namespace

LiveScene::LiveScene(const Scene& scene, std::uint64_t seed)
    : scene_(prepare(scene)), start_(build_model(scene_, Solver::realtime)) {
  air = own_controls(scene_, seed).air;
  reset();
}

void LiveScene::reset() {
  const SolverSettings settings{
      .solver = Solver::realtime, .frame_time = frame_time, .realtime = scene_.realtime};
  simulator_.emplace(start_, settings,
                     SimulatorSnapshot{.state = first_state(scene_, start_, settings)});
  shifts_.assign(scene_.colliders.size(), {});
  pins_.clear();
  grab_.reset();
  timeline_ = {};
  record();
}

void LiveScene::record() {
  std::vector<Vec3> shifts;
  for (const Shift& shift : shifts_) shifts.push_back(shift.now);
  timeline_.add(simulator_->positions(), std::move(shifts), simulator_->rigids());
  look();
}

// Cloth that has torn since then is shown with its lips closed.
void LiveScene::go_to(int frame) {
  look();
  shown_ = std::clamp(frame, first_frame(), latest_frame());
  if (is_live()) return;
  const auto& [cloth, shifts, rigids] = timeline_.at(shown_);
  points_.resize(cloth.size());
  std::ranges::transform(cloth, points_.begin(), widened);
  extend_to_copies(state().rips, start_.vertices(), points_);
  for (int collider = 0; collider < surfaces().colliders(); ++collider) {
    const int first = count(points_);
    model().add_collider_points(collider, shown_ * frame_time, points_);
    if (collider >= count(shifts)) continue;
    for (Vec3& point : std::span(points_).subspan(first)) point += shifts[collider];
  }
  displace(surfaces(), model().rigids, rigids, std::span(points_).subspan(surfaces().cloth_points));
}

std::vector<PolyMesh> LiveScene::shapes() {
  State shown = state();
  std::copy_n(points_.begin(), surfaces().cloth_points, shown.pose.positions.begin());
  OutputMeshes outputs(scene_, false);
  outputs.follow(shown.rips);
  std::vector<PolyMesh> meshes;
  for (const std::vector<Vec3>& positions : outputs.positions(shown)) {
    const int cloth = count(meshes);
    const AnimatedMesh& source = scene_.cloths[cloth].source;
    PolyMesh& mesh =
        meshes.emplace_back(ripped_mesh(source.mesh, outputs.rips_of(cloth), latest_frame()));
    for (int i = 0; i < count(positions); ++i) mesh.positions[i] = positions[i] / source.unit;
  }
  return meshes;
}

/// Brings the points and the holds up to date, for drawing and picking.
void LiveScene::look() {
  shown_ = latest_frame();
  const std::vector<Vec3>& cloth = simulator_->positions();
  const double time = shown_ * frame_time;
  const Forcing forcing = simulator_->forcing();
  forcing.colliders_at(time, points_);
  forcing.holds_at(time, frame_time, points_, simulator_->rigids(), holds_);
  displace(surfaces(), model().rigids, simulator_->rigids(), points_);
  holds_.resize(holds_.size() - forcing.controls.holds.size());
  holds_.insert(holds_.end(), pins_.begin(), pins_.end());
  points_.insert(points_.begin(), cloth.begin(), cloth.end());
}

/// The spring by which the hand pulls, unless its vertex is held already.
std::optional<Hold> LiveScene::hand() const {
  if (!grab_ || std::ranges::count(holds_, grab_->vertex, &Hold::vertex) > 0) return std::nullopt;
  // A bounded reach bounds the pull, so that the hand cannot tear the cloth through things.
  const Vec3 place = points_[grab_->vertex];
  const double reach = extent(model().mesh) / 10;
  return Hold{grab_->vertex, place + at_most(grab_->target - place, reach), grab_->stiffness};
}

std::vector<Hold> LiveScene::holds() const {
  std::vector<Hold> all = holds_;
  if (const std::optional<Hold> pull = hand()) all.push_back(*pull);
  return all;
}

void LiveScene::step() {
  if (!is_live()) return go_to(shown_ + 1);
  Controls controls{.air = air, .holds = pins_};
  if (const std::optional<Hold> pull = hand()) controls.holds.push_back(*pull);
  for (int collider = 0; collider < count(shifts_); ++collider) {
    Shift& shift = shifts_[collider];
    shift.now += at_most(shift.wanted - shift.now, fastest_drag * frame_time);
    std::vector<Vec3>& points = controls.colliders.emplace_back().points;
    model().add_collider_points(collider, (frame() + 1) * frame_time, points);
    for (Vec3& point : points) point += shift.now;
  }
  simulator_->advance(controls);
  record();
}

void LiveScene::shift_collider(int body, Vec3 change) {
  const int collider = body - surfaces().cloths;
  if (!model().is_body(collider)) {
    shifts_[collider].wanted += change;
    return;
  }
  std::vector<RigidState> rigids = simulator_->rigids();
  rigids[rigids_by_collider(surfaces(), model().rigids)[collider]].velocity =
      at_most(change / frame_time, fastest_drag);
  simulator_->set_velocities(simulator_->velocities(), std::move(rigids));
}

void LiveScene::grab(std::optional<int> vertex, Vec3 target) {
  if (vertex && grab_ && grab_->vertex == *vertex) {
    grab_->target = target;
    return;
  }
  grab_.reset();
  if (!vertex) return;
  double mass = 0;
  for (int i = 0; i < surfaces().cloth_points; ++i) mass += model().masses[i];
  constexpr double sag = 0.04;  // Of the cloth's size, when all of it hangs from the hand.
  grab_ = {*vertex, target, mass * standard_gravity / (sag * extent(model().mesh))};
  if (!model().cut.can_tear()) return;
  // At full reach, the hand then pulls as hard as a strip of that width can bear.
  const std::vector<Material>& materials = model().materials;
  for (const Cut::Patch& patch : model().cut.patches) {
    const Vec3 stretch = stretch_of(patch, materials);
    const double strength =
        std::min(stretch.x * patch.strength.strains.x, stretch.y * patch.strength.strains.y);
    if (std::isfinite(strength)) grab_->stiffness = std::max(grab_->stiffness, 2 * strength);
  }
}

bool LiveScene::cut(int from, int to) {
  if (!simulator_->cut(std::array{from, to})) return false;
  look();
  return true;
}

void LiveScene::pump(int strokes) {
  for (Chamber& chamber : start_.chambers) {
    const Gas::Kind kind = chamber.gas.kind;
    const double factor = std::pow(kind == Gas::Kind::held ? 1.25 : 1.04, strokes);
    const double base = kind == Gas::Kind::sealed ? ambient_pressure : 0;
    for (Vec2& key : chamber.gas.keys) key.y = factor * (key.y + base) - base;
  }
  Model changed = simulator_->whole_model();
  changed.chambers = start_.chambers;
  simulator_->change_model(std::move(changed));
}

void LiveScene::toggle_pin(int vertex) {
  const double beside = extent(model().mesh) / 30;
  const auto is_beside = [&](const Hold& pin) {
    return norm(pin.target - points_[vertex]) < beside;
  };
  if (std::erase_if(pins_, is_beside) == 0) pins_.push_back({vertex, points_[vertex]});
  look();
}

void LiveScene::add_sphere() {
  const Box3 box = bounds(std::span(points_).first(surfaces().cloth_points));
  const double radius = extent(model().mesh) / 8;
  const Vec3 middle{box.high.x + 1.5 * radius, centre(box).y + 2.2 * radius * added_spheres(),
                    centre(box).z};
  const Sphere sphere{middle, radius};
  Model changed = simulator_->whole_model();
  changed.surfaces.add(weld(surface_of(sphere, box)).mesh, {.friction = default_friction},
                       {.shape = {sphere}});
  simulator_->change_model(std::move(changed));
  shifts_.emplace_back();
  look();
}

void LiveScene::set_fabric(const Fabric& fabric) {
  check(fabric);
  std::vector<Fabric> fabrics = start_.cut.fabrics;
  for (Fabric& own : fabrics) {
    const double compression = own.compression;
    own = fabric;
    if (compression == ruched_compression) own.compression = compression;
  }
  start_.set_fabrics(std::move(fabrics));
  Model changed = simulator_->whole_model();
  changed.set_fabrics(start_.cut.fabrics);
  simulator_->change_model(std::move(changed));
}

std::vector<double> LiveScene::strains() const {
  std::vector<double> strains(model().rest.size());
  for (int i = 0; i < count(strains); ++i) {
    const Vec3 own = thread_strains(model().rest[i], gather(points_, model().mesh.triangles[i]));
    strains[i] = std::ranges::max(own.x, own.y, {}, [](double strain) { return std::abs(strain); });
  }
  return strains;
}

}  // namespace muslin
