#include "muslin/scene_run.hpp"
#include <fmt/core.h>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/files/fingerprint.hpp"
#include "geometry/triangle.hpp"
#include "muslin/error.hpp"
#include "scene/build_model.hpp"
#include "scene/output_meshes.hpp"
#include "scene/scene_fingerprint.hpp"
#include "simulation/inspection/inspector.hpp"

namespace muslin {
namespace {

int checked(int index, int size, std::string_view what) {
  if (index >= 0 && index < size) return index;
  throw Error(fmt::format("there is no {} {}; there are {}, counted from 0", what, index, size));
}

void check_places(std::span<const Vec3> places, std::size_t wanted) {
  if (places.size() != wanted) {
    throw Error(fmt::format("{} positions were given, but {} are needed", places.size(), wanted));
  }
  constexpr double farthest = 1e5;  // m
  if (std::ranges::all_of(places, [](Vec3 place) { return norm(place) < farthest; })) return;
  throw Error("a position is not a number, or lies over 100 km away");
}

SolverSettings measuring(SolverSettings settings) {
  settings.measures_forces = true;
  return settings;
}

}  // namespace

struct SceneRun::Snapshot : Checkpoint {};

struct SceneRun::Parts {
  Parts(const Scene& given, Solver solver, std::uint64_t seed)
      : scene(prepare(given)),
        inputs(fingerprint(
            {}, std::array{fingerprint(given), seed, static_cast<std::uint64_t>(solver)})),
        controls(own_controls(scene, seed)),
        outputs(scene, false),
        simulator(simulator_for(scene, measuring(solver_settings(scene, solver)))) {
    controls.colliders.resize(scene.colliders.size());
    publish();
    gather_warnings();
  }

  void gather_warnings() {
    warnings = scene.warnings;
    std::ranges::copy(simulator.warnings(), std::back_inserter(warnings));
  }

  void publish() {
    const State& state = simulator.state();
    if (outputs.follow(state.rips)) inspector.reset();
    shown.clear();
    for (std::vector<Vec3>& own : outputs.positions(state)) {
      shown.push_back(std::make_shared<std::vector<Vec3>>(std::move(own)));
    }
  }

  [[nodiscard]] const PreparedScene::Collider& collider(int index) const {
    return scene.colliders[checked(index, count(scene.colliders), "collider")];
  }

  PreparedScene scene;
  std::uint64_t inputs;  // A fingerprint, which a snapshot must have too.
  Controls controls;     // Of the next frame.
  OutputMeshes outputs;
  Simulator simulator;
  std::optional<Inspector> inspector;                           // Made when it is first needed.
  std::vector<std::shared_ptr<const std::vector<Vec3>>> shown;  // By cloth.
  std::vector<std::string> warnings;
};

SceneRun::SceneRun(const std::filesystem::path& scene, std::optional<Solver> solver,
                   std::uint64_t seed)
    : SceneRun(read_scene(scene), solver, seed) {}

SceneRun::SceneRun(const Scene& scene, std::optional<Solver> solver, std::uint64_t seed)
    : parts_(std::make_unique<Parts>(scene, solver.value_or(scene.solver), seed)) {}
SceneRun::SceneRun(SceneRun&& other) noexcept = default;
SceneRun& SceneRun::operator=(SceneRun&& other) noexcept = default;
SceneRun::~SceneRun() = default;

bool SceneRun::step() {
  const bool went_well = parts_->simulator.advance(parts_->controls);
  parts_->publish();
  if (!went_well) parts_->gather_warnings();
  return went_well;
}

SceneRun::Figures SceneRun::inspect() {
  Simulator& simulator = parts_->simulator;
  const State& state = simulator.state();
  std::vector<Vec3> points;
  simulator.forcing().colliders_at(state.time, points);
  points.insert(points.begin(), state.pose.positions.begin(), state.pose.positions.end());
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
  return parts_->shown[checked(cloth, count(parts_->shown), "cloth")];
}

std::vector<Triangle> SceneRun::triangles(int cloth) const {
  std::vector<Triangle> triangles =
      parts_->outputs.rips_of(checked(cloth, count(parts_->shown), "cloth")).triangles;
  if (!triangles.empty()) return triangles;
  for (const FaceTriangle& own : triangulate(parts_->scene.cloths[cloth].source.mesh)) {
    triangles.push_back(own.vertices);
  }
  return triangles;
}

std::vector<Vec3> SceneRun::contact_forces(int cloth) const {
  std::vector<Vec3> left =
      parts_->simulator.forces().by_vertex;  // Vertices of a seam share one force.
  left.resize(parts_->simulator.model().vertices());
  std::vector<Vec3> forces(positions(cloth)->size());
  for (int vertex = 0; vertex < count(forces); ++vertex) {
    if (const int leader = parts_->outputs.leader_of(cloth, vertex); leader >= 0) {
      forces[vertex] = std::exchange(left[leader], {});
    }
  }
  return forces;
}

Vec3 SceneRun::force_on_collider(int collider) const {
  const int body =
      count(parts_->shown) + checked(collider, count(parts_->scene.colliders), "collider");
  const std::vector<Vec3>& forces = parts_->simulator.forces().by_body;
  return body < count(forces) ? forces[body] : Vec3{};
}

void SceneRun::move_pins(int cloth, std::span<const int> vertices,
                         std::span<const Vec3> positions) {
  check_places(positions, vertices.size());
  const int size = count(*this->positions(cloth));
  const Model& whole = parts_->simulator.whole_model();
  std::vector<bool> is_pinned(whole.vertices());
  for (const Pin& pin : whole.pins) {
    for (const int vertex : pin.vertices) is_pinned[vertex] = true;
  }
  std::map<int, Vec3> pins = parts_->controls.pins;
  for (int i = 0; i < count(vertices); ++i) {
    const int leader = parts_->outputs.leader_of(cloth, checked(vertices[i], size, "vertex"));
    const int original = parts_->simulator.state().rips.ancestor(leader, whole.vertices());
    if (leader < 0 || !is_pinned[original]) {
      throw Error(fmt::format("vertex {} is not among the scene's pins", vertices[i]));
    }
    pins[original] = positions[i];
  }
  parts_->controls.pins = std::move(pins);
}

void SceneRun::move_collider(int collider, Vec3 translation, Vec3 rotation) {
  check_places(std::array{translation, rotation}, 2);
  const PreparedScene::Collider& own = parts_->collider(collider);
  const Vec3 middle = centre(bounds(own.positions));
  std::vector<Vec3> points = own.welded.mesh.positions;
  for (Vec3& point : points) point = middle + translation + rotated(point - middle, rotation);
  parts_->controls.colliders[collider].points = std::move(points);
}

void SceneRun::deform_collider(int collider, std::span<const Vec3> positions) {
  const PreparedScene::Collider& own = parts_->collider(collider);
  check_places(positions, own.positions.size());
  if (own.shape.is_analytic()) throw Error("only a mesh can be deformed");
  parts_->controls.colliders[collider] = {picked(positions, own.welded.source_vertices), true};
}

std::shared_ptr<const SceneRun::Snapshot> SceneRun::save() const {
  return std::make_shared<Snapshot>(
      Snapshot{{parts_->inputs, parts_->simulator.save(), parts_->controls}});
}

void SceneRun::restore(const Snapshot& snapshot) {
  if (snapshot.inputs != parts_->inputs ||
      !fits(snapshot.controls, parts_->simulator.whole_model())) {
    throw Error("that state is of another scene, solver or seed");
  }
  parts_->simulator.restore(snapshot.snapshot);
  parts_->controls.pins = snapshot.controls.pins;
  parts_->controls.colliders = snapshot.controls.colliders;
  parts_->controls.colliders.resize(parts_->scene.colliders.size());
  parts_->outputs.forget_rips();
  parts_->publish();
  parts_->gather_warnings();
}

std::string SceneRun::to_bytes(const Snapshot& snapshot) { return checkpoint_bytes(snapshot); }

std::shared_ptr<const SceneRun::Snapshot> SceneRun::from_bytes(std::string_view bytes) {
  return std::make_shared<Snapshot>(Snapshot{parse_checkpoint(bytes)});
}

}  // namespace muslin
