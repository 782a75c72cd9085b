#include "muslin/scene_run.hpp"
#include <fmt/core.h>
#include <map>
#include <set>
#include <utility>
#include "muslin/error.hpp"
#include "scene/cast.hpp"
#include "scene/checkpoint.hpp"
#include "solvers/accurate/dynamics.hpp"
#include "solvers/realtime/playback.hpp"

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

}  // namespace

struct SceneRun::Snapshot {
  /// Where a program wants something at the start and at the end of the coming frame.
  template <typename Value>
  struct Journey {
    Value from;
    Value to;
  };
  std::uint64_t inputs = 0;
  State state;
  Diagnostics diagnostics;
  ContactForces forces;
  std::map<int, Journey<Vec3>> pins;                    // By simulated vertex, before any rip.
  std::map<int, Journey<std::vector<Vec3>>> colliders;  // Of their own vertices.
  std::set<int> deformed;                               // Colliders.
};

struct SceneRun::Parts {
  Parts(const std::filesystem::path& path, std::optional<Solver> given, std::uint64_t seed)
      : scene(read_scene(path)),
        solver(given.value_or(scene.solver)),
        whole(build_world(scene, solver)) {
    whole.air.seed = seed;
    now = {fingerprint(scene.files, std::array{seed, static_cast<std::uint64_t>(solver)}),
           first_state(scene, whole)};
    whole.steering = [this](int vertex, double time) -> std::optional<Vec3> {
      const auto found = now.pins.find(ancestor_of(vertex));
      if (found == now.pins.end()) return std::nullopt;
      return lerp(found->second.from, found->second.to, share_of(time));
    };
    for (int i = 0; i < count(scene.colliders); ++i) {
      auto& positions_at = scene.colliders[i].positions_at;
      starts.push_back(positions_at(0));
      positions_at = [this, i, own = positions_at](double time) {
        const auto found = now.colliders.find(i);
        if (found == now.colliders.end()) return own(time);
        std::vector<Vec3> points = found->second.from;
        for (int k = 0; k < count(points); ++k) {
          points[k] = lerp(points[k], found->second.to[k], share_of(time));
        }
        return points;
      };
    }
    start();
  }

  [[nodiscard]] int ancestor_of(int vertex) const {
    return now.state.rips.ancestor(vertex, whole.surfaces.cloth_points);
  }
  [[nodiscard]] double share_of(double time) const {
    return std::clamp(time * scene.fps - now.state.frame, 0.0, 1.0);
  }

  void start() {
    for (int i = 0; i < count(scene.colliders); ++i) {
      whole.surfaces.bodies[count(scene.cloths) + i].deforms =
          scene.colliders[i].deforms || now.deformed.contains(i);
    }
    world.emplace(whole, now.state.rips);
    if (solver == Solver::accurate) {
      accurate.emplace(*world, 1 / scene.fps);
    } else {
      realtime.emplace(*world, 1 / scene.fps, scene.realtime, now.state);
    }
    cast.emplace(scene, false);
    publish();
    gather_warnings();
  }

  void gather_warnings() {
    warnings = scene.warnings;
    if (realtime) warn_of_softening(*realtime, warnings);
    now.diagnostics.add_warnings(warnings);
  }

  void publish() {
    cast->follow(now.state.rips);
    now.forces.by_vertex.resize(world->now().surfaces.cloth_points);
    now.forces.by_body.resize(whole.surfaces.bodies.size());
    shown.clear();
    for (std::vector<Vec3>& own : cast->positions(now.state)) {
      shown.push_back(std::make_shared<std::vector<Vec3>>(std::move(own)));
    }
  }

  void send(int collider, std::vector<Vec3> points) {
    now.colliders[collider] = {scene.colliders[collider].positions_at(now.state.frame / scene.fps),
                               std::move(points)};
  }

  Scene scene;
  Solver solver;
  World whole;
  std::vector<std::vector<Vec3>> starts;  // By collider.
  Snapshot now;
  std::optional<TornWorld> world;
  std::optional<DynamicSolver> accurate;
  std::optional<Playback> realtime;
  std::optional<Cast> cast;
  std::vector<std::shared_ptr<const std::vector<Vec3>>> shown;
  std::vector<std::string> warnings;
};

SceneRun::SceneRun(const std::filesystem::path& scene, std::optional<Solver> solver,
                   std::uint64_t seed)
    : parts_(std::make_unique<Parts>(scene, solver, seed)) {}
SceneRun::SceneRun(SceneRun&& other) noexcept = default;
SceneRun& SceneRun::operator=(SceneRun&& other) noexcept = default;
SceneRun::~SceneRun() = default;

bool SceneRun::step() {
  Snapshot& now = parts_->now;
  const FrameReport report = parts_->accurate
                                 ? parts_->accurate->advance_frame(now.state)
                                 : parts_->realtime->advance_frame(now.state, &now.forces);
  for (auto& [vertex, journey] : now.pins) journey.from = journey.to;
  for (auto& [collider, journey] : now.colliders) journey.from = journey.to;
  if (parts_->realtime) {
    parts_->realtime->solver().save(now.state);
  } else {
    std::vector<Vec3> points = now.state.pose.positions;
    std::ranges::copy(parts_->whole.collider_points(frame() / fps()), std::back_inserter(points));
    now.forces = forces_of(now.state.contacts, parts_->world->now().surfaces, points);
  }
  parts_->publish();
  if (report.rough_steps == 0 && report.crossings == 0) return true;
  now.diagnostics.note(report, frame());
  parts_->gather_warnings();
  return false;
}

int SceneRun::frame() const { return parts_->now.state.frame; }
double SceneRun::fps() const { return parts_->scene.fps; }
const std::vector<std::string>& SceneRun::warnings() const { return parts_->warnings; }

std::vector<std::string> SceneRun::cloths() const {
  std::vector<std::string> names;
  for (const Scene::Cloth& cloth : parts_->scene.cloths) names.push_back(cloth.source.name);
  return names;
}

std::vector<std::string> SceneRun::colliders() const {
  std::vector<std::string> names;
  for (const Scene::Collider& collider : parts_->scene.colliders) {
    names.push_back(collider.source.name);
  }
  return names;
}

std::shared_ptr<const std::vector<Vec3>> SceneRun::positions(int cloth) const {
  return parts_->shown[checked(cloth, count(parts_->shown), "cloth")];
}

std::vector<Triangle> SceneRun::triangles(int cloth) const {
  std::vector<Triangle> triangles =
      parts_->cast->rips_of(checked(cloth, count(parts_->shown), "cloth")).triangles;
  if (!triangles.empty()) return triangles;
  for (const FaceTriangle& own : triangulate(parts_->scene.cloths[cloth].source.mesh)) {
    triangles.push_back(own.vertices);
  }
  return triangles;
}

std::vector<Vec3> SceneRun::contact_forces(int cloth) const {
  std::vector<Vec3> left = parts_->now.forces.by_vertex;  // Vertices of a seam share one force.
  std::vector<Vec3> forces(positions(cloth)->size());
  for (int vertex = 0; vertex < count(forces); ++vertex) {
    if (const int leader = parts_->cast->leader_of(cloth, vertex); leader >= 0) {
      forces[vertex] = std::exchange(left[leader], {});
    }
  }
  return forces;
}

Vec3 SceneRun::force_on_collider(int collider) const {
  return parts_->now.forces
      .by_body[count(parts_->shown) + checked(collider, count(parts_->starts), "collider")];
}

void SceneRun::move_pins(int cloth, std::span<const int> vertices,
                         std::span<const Vec3> positions) {
  check_places(positions, vertices.size());
  const int size = count(*this->positions(cloth));
  std::vector<bool> is_pinned(parts_->whole.surfaces.cloth_points);
  for (const Pin& pin : parts_->whole.pins) {
    for (const int vertex : pin.vertices) is_pinned[vertex] = true;
  }
  auto pins = parts_->now.pins;
  for (int i = 0; i < count(vertices); ++i) {
    const int leader = parts_->cast->leader_of(cloth, checked(vertices[i], size, "vertex"));
    if (leader < 0 || !is_pinned[parts_->ancestor_of(leader)]) {
      throw Error(fmt::format("vertex {} is not among the scene's pins", vertices[i]));
    }
    const Snapshot::Journey<Vec3> first{parts_->now.state.pose.positions[leader]};
    pins.emplace(parts_->ancestor_of(leader), first).first->second.to = positions[i];
  }
  parts_->now.pins = std::move(pins);
}

void SceneRun::move_collider(int collider, Vec3 translation, Vec3 rotation) {
  check_places(std::array{translation, rotation}, 2);
  std::vector<Vec3> points = parts_->starts[checked(collider, count(parts_->starts), "collider")];
  const Vec3 middle = centre(bounds(points));
  for (Vec3& point : points) point = middle + translation + rotated(point - middle, rotation);
  parts_->send(collider, std::move(points));
}

void SceneRun::deform_collider(int collider, std::span<const Vec3> positions) {
  check_places(positions,
               parts_->starts[checked(collider, count(parts_->starts), "collider")].size());
  if (parts_->scene.colliders[collider].shape != Shape::mesh) {
    throw Error("only a mesh can be deformed");
  }
  if (parts_->now.deformed.insert(collider).second) parts_->start();
  parts_->send(collider, {positions.begin(), positions.end()});
}

std::shared_ptr<const SceneRun::Snapshot> SceneRun::save() const {
  return std::make_shared<Snapshot>(parts_->now);
}

void SceneRun::restore(const Snapshot& snapshot) {
  if (snapshot.inputs != parts_->now.inputs) {
    throw Error("that state is of another scene, solver or seed");
  }
  parts_->now = snapshot;
  parts_->start();
}

}  // namespace muslin
