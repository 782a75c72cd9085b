#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "muslin/scene.hpp"
#include "muslin/scene_run.hpp"
#include "scene/output_meshes.hpp"
#include "simulation/inspection/inspector.hpp"
#include "simulation/steering.hpp"

namespace muslin {

struct SceneRun::Parts {
  Parts(Scene own, Solver own_solver, std::uint64_t seed);

  /// Makes the positions that are shown those of the present state.
  void publish();
  void gather_warnings();
  bool step();

  /// Goes on with a scene of the same meshes, but other values.
  void change_scene(Scene changed);

  /// Goes on from a state that `change` has edited, with a solver that remembers nothing else.
  void change_state(const auto& change) {
    SimulatorSnapshot snapshot = simulator.save();
    snapshot.solver_memory.clear();
    change(snapshot.state);
    simulator.restore(std::move(snapshot));
    publish();
  }

  // These throw Error for an index that the scene does not have.
  [[nodiscard]] int vertices_of(int cloth) const;
  [[nodiscard]] const PreparedScene::Collider& collider(int index) const;
  [[nodiscard]] int rigid_of_body(int index) const;

  /// The simulated vertices that some of a cloth's own follow.
  [[nodiscard]] std::vector<int> leaders_of(int cloth, std::span<const int> vertices) const;

  /// From forces by simulated vertex, if there are any. Vertices of a seam share one.
  [[nodiscard]] std::vector<Vec3> forces_on(int cloth, std::vector<Vec3> forces) const;

  Scene given;
  Solver solver;
  PreparedScene scene;
  std::uint64_t inputs;     // A fingerprint, which a snapshot must have too.
  std::uint64_t edits = 0;  // That of the scene, once it has been changed.
  int threads = 0;
  OutputMeshes outputs;
  Simulator simulator;
  Steering steering;
  std::optional<Inspector> inspector;                           // Made when it is first needed.
  std::vector<std::shared_ptr<const std::vector<Vec3>>> shown;  // By cloth.
  std::vector<std::string> warnings;
};

}  // namespace muslin
