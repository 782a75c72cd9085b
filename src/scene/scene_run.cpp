// A run's steps, its saved states, and what can be read from it.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/parallel.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/files/fingerprint.hpp"
#include "muslin/error.hpp"
#include "scene/build_model.hpp"
#include "scene/scene_fingerprint.hpp"
#include "scene/scene_run_parts.hpp"

namespace muslin {
namespace {

SolverSettings measuring(SolverSettings settings) {
  settings.measures_forces = true;
  return settings;
}

}  // namespace

struct SceneRun::Snapshot : Checkpoint {};

SceneRun::Parts::Parts(Scene own, Solver own_solver, std::uint64_t seed)
    : given(std::move(own)),
      solver(own_solver),
      scene(prepare(given)),
      inputs(fingerprint({},
                         std::array{fingerprint(given), seed, static_cast<std::uint64_t>(solver)})),
      outputs(scene, false),
      simulator(simulator_for(scene, measuring(solver_settings(scene, solver)))),
      steering(simulator, own_controls(scene, seed)) {
  publish();
  gather_warnings();
}

void SceneRun::Parts::gather_warnings() {
  warnings = scene.warnings;
  std::ranges::copy(simulator.warnings(), std::back_inserter(warnings));
}

void SceneRun::Parts::publish() {
  if (outputs.follow(simulator.rips())) inspector.reset();
  shown.clear();
  for (std::vector<Vec3>& own : outputs.cloth_positions(simulator.positions())) {
    shown.push_back(std::make_shared<std::vector<Vec3>>(std::move(own)));
  }
}

bool SceneRun::Parts::step() {
  const bool went_well = simulator.advance(steering.controls);
  publish();
  if (!went_well) gather_warnings();
  return went_well;
}

int SceneRun::Parts::vertices_of(int cloth) const {
  return count(*shown[checked_index("cloth", cloth, count(shown))]);
}

const PreparedScene::Collider& SceneRun::Parts::collider(int index) const {
  return scene.colliders[checked_index("collider", index, count(scene.colliders))];
}

int SceneRun::Parts::rigid_of_body(int index) const {
  const PreparedScene::Collider& own = collider(index);
  if (!own.is_body()) throw Error(fmt::format("'{}' is a collider, not a body", own.source.name));
  const Model& model = simulator.model();
  return rigids_by_collider(model.surfaces, model.rigids)[index];
}

std::vector<Vec3> SceneRun::Parts::forces_on(int cloth, std::vector<Vec3> forces) const {
  forces.resize(simulator.model().vertices());
  std::vector<Vec3> own(vertices_of(cloth));
  for (int vertex = 0; vertex < count(own); ++vertex) {
    const int leader = outputs.leader_of(cloth, vertex);
    if (leader >= 0) own[vertex] = std::exchange(forces[leader], {});
  }
  return own;
}

SceneRun::SceneRun(const std::filesystem::path& scene, std::optional<Solver> solver,
                   std::uint64_t seed)
    : SceneRun(read_scene(scene), solver, seed) {}

SceneRun::SceneRun(const Scene& scene, std::optional<Solver> solver, std::uint64_t seed)
    : parts_(std::make_unique<Parts>(scene, solver.value_or(scene.solver), seed)) {}

SceneRun::SceneRun(SceneRun&& other) noexcept = default;
SceneRun& SceneRun::operator=(SceneRun&& other) noexcept = default;
SceneRun::~SceneRun() = default;

bool SceneRun::step() {
  if (parts_->threads == 0) return parts_->step();
  bool went_well = false;
  with_threads(parts_->threads, [&] { went_well = parts_->step(); });
  return went_well;
}

bool SceneRun::step_all(std::span<SceneRun* const> runs) {
  const std::set distinct(runs.begin(), runs.end());
  if (distinct.size() < runs.size() || distinct.contains(nullptr)) {
    throw Error("each run must be given once");
  }
  if (runs.empty()) return true;
  const int threads = std::max(thread_count() / count(runs), 1);
  std::vector<char> went_well(runs.size());
  parallel_for(count(runs), 1, [&](int i) {
    Parts& own = *runs[i]->parts_;
    with_threads(own.threads > 0 ? std::min(own.threads, threads) : threads,
                 [&] { went_well[i] = own.step() ? 1 : 0; });
  });
  return std::ranges::count(went_well, 0) == 0;
}

void SceneRun::set_threads(int threads) {
  if (threads < 0) throw Error("the number of threads must not be negative");
  parts_->threads = threads;
}

SceneRun::Figures SceneRun::inspect() {
  Simulator& simulator = parts_->simulator;
  std::vector<Vec3> points = simulator.collider_points();
  points.insert(points.begin(), simulator.positions().begin(), simulator.positions().end());
  if (!parts_->inspector) parts_->inspector.emplace(simulator.model());
  const Inspection found = parts_->inspector->inspect(points);
  return {found.crossings(), found.stray_crossings(), found.strain, found.mean_strain};
}

int SceneRun::frame() const { return parts_->simulator.frame(); }
double SceneRun::fps() const { return parts_->scene.fps; }
const std::vector<std::string>& SceneRun::warnings() const { return parts_->warnings; }

std::vector<std::string> SceneRun::cloths() const {
  std::vector<std::string> names;
  for (const PreparedScene::Cloth& cloth : parts_->scene.cloths) names.push_back(cloth.source.name);
  return names;
}

std::vector<std::string> SceneRun::colliders() const {
  std::vector<std::string> names;
  for (const PreparedScene::Collider& collider : parts_->scene.colliders) {
    names.push_back(collider.source.name);
  }
  return names;
}

std::shared_ptr<const std::vector<Vec3>> SceneRun::positions(int cloth) const {
  return parts_->shown[checked_index("cloth", cloth, count(parts_->shown))];
}

std::vector<Vec3> SceneRun::velocities(int cloth) const {
  std::vector<Vec3> own(parts_->vertices_of(cloth));
  for (int vertex = 0; vertex < count(own); ++vertex) {
    const int leader = parts_->outputs.leader_of(cloth, vertex);
    if (leader >= 0) own[vertex] = parts_->simulator.velocities()[leader];
  }
  return own;
}

std::vector<Triangle> SceneRun::triangles(int cloth) const {
  std::vector<Triangle> triangles =
      parts_->outputs.rips_of(checked_index("cloth", cloth, count(parts_->shown))).triangles;
  if (!triangles.empty()) return triangles;
  for (const FaceTriangle& own : triangulate(parts_->scene.cloths[cloth].source.mesh)) {
    triangles.push_back(own.vertices);
  }
  return triangles;
}

std::vector<Vec3> SceneRun::collider_positions(int collider) const {
  const PreparedScene::Collider& own = parts_->collider(collider);
  const std::vector<Vec3> all = parts_->simulator.collider_points();
  const auto points = parts_->simulator.model().surfaces.part_of(std::span(all), collider);
  std::vector<Vec3> positions = own.positions;
  for (int vertex = 0; vertex < count(positions); ++vertex) {
    if (const int leader = own.welded.leaders[vertex]; leader >= 0) {
      positions[vertex] = points[leader];
    }
  }
  return positions;
}

SceneRun::BodyState SceneRun::body(int collider) const {
  const int rigid = parts_->rigid_of_body(collider);
  const auto& [shift, turn, velocity, spin] = parts_->simulator.rigids()[rigid];
  return {parts_->simulator.model().rigids[rigid].centre + shift, rotation_vector(turn), velocity,
          spin};
}

std::vector<Vec3> SceneRun::contact_forces(int cloth) const {
  return parts_->forces_on(cloth, parts_->simulator.forces().by_vertex);
}

std::vector<Vec3> SceneRun::pin_forces(int cloth) const {
  return parts_->forces_on(cloth, parts_->simulator.forces().of_holds);
}

Vec3 SceneRun::force_on_collider(int collider) const {
  const int body =
      count(parts_->shown) + checked_index("collider", collider, count(parts_->scene.colliders));
  const std::vector<Vec3>& forces = parts_->simulator.forces().by_body;
  return body < count(forces) ? forces[body] : Vec3{};
}

Vec3 SceneRun::torque_on_collider(int collider, Vec3 about) const {
  check_finite("the point of a torque", {&about, 1});
  const Vec3 force = force_on_collider(collider);
  const int body = count(parts_->shown) + collider;
  const std::vector<Vec3>& torques = parts_->simulator.forces().torques;
  return body < count(torques) ? torques[body] - cross(about, force) : Vec3{};
}

std::shared_ptr<const SceneRun::Snapshot> SceneRun::save() const {
  return std::make_shared<Snapshot>(Snapshot{{.inputs = parts_->inputs,
                                              .snapshot = parts_->simulator.save(),
                                              .controls = parts_->steering.controls,
                                              .edits = parts_->edits}});
}

void SceneRun::restore(const Snapshot& snapshot) {
  SimulatorSnapshot start = snapshot.snapshot;
  if (snapshot.inputs != parts_->inputs ||
      !fits(snapshot.controls, parts_->simulator.whole_model(), count(start.state.velocities))) {
    throw Error("that state is of another scene, solver or seed");
  }
  if (snapshot.edits != parts_->edits) start.solver_memory.clear();
  parts_->simulator.restore(std::move(start));
  parts_->steering.restore(snapshot.controls);
  parts_->outputs.forget_rips();
  parts_->publish();
  parts_->gather_warnings();
}

std::string SceneRun::to_bytes(const Snapshot& snapshot) { return checkpoint_bytes(snapshot); }

std::shared_ptr<const SceneRun::Snapshot> SceneRun::from_bytes(std::string_view bytes) {
  return std::make_shared<Snapshot>(Snapshot{parse_checkpoint(bytes)});
}

}  // namespace muslin
