#include "muslin/simulate.hpp"

#include <chrono>
#include <set>

#include "accurate/dynamics.hpp"
#include "core/text.hpp"
#include "realtime/playback.hpp"
#include "scene/checkpoint.hpp"
#include "scene/places.hpp"
#include "scene/recorder.hpp"
#include "scene/scene.hpp"

namespace muslin {
namespace {

std::vector<AnimatedMesh> recorded_meshes(const Scene& scene, bool with_colliders) {
  std::vector<AnimatedMesh> meshes;
  for (const Scene::Cloth& cloth : scene.cloths) meshes.push_back(cloth.source);
  for (int i = 0; with_colliders && i < count(scene.colliders); ++i) {
    meshes.push_back(scene.colliders[i].source);
  }
  return meshes;
}

/// Of each recorded mesh's own vertices.
std::vector<std::vector<Vec3>> recorded_positions(const Scene& scene, const State& state,
                                                  bool with_colliders) {
  std::vector<std::vector<Vec3>> positions;
  auto simulated = state.pose.positions.begin();
  for (const Scene::Cloth& cloth : scene.cloths) {
    std::vector<Vec3>& own = positions.emplace_back(cloth.positions);
    for (int vertex = 0; vertex < count(own); ++vertex) {
      const int leader = cloth.welded.leaders[vertex];
      if (leader >= 0) {
        own[vertex] = simulated[leader] + (own[vertex] - cloth.welded.mesh.positions[leader]);
      }
    }
    simulated += count(cloth.welded.mesh.positions);
  }
  for (int i = 0; with_colliders && i < count(scene.colliders); ++i) {
    positions.push_back(scene.colliders[i].positions_at(state.frame / scene.fps));
  }
  return positions;
}

State first_state(const Scene& scene, const World& world) {
  std::vector<Vec3> velocities;
  for (const Scene::Cloth& cloth : scene.cloths) {
    velocities.resize(velocities.size() + cloth.welded.mesh.positions.size(), cloth.velocity);
  }
  return initial_state(world, velocities);
}

void note(const FrameReport& report, int frame, Troubles& troubles) {
  troubles.rough_steps += report.rough_steps;
  if (report.crossings == 0) return;
  troubles.last_tangled_frame = frame;
  if (troubles.tangled_frames++ > 0) return;
  troubles.first_tangled_frame = frame;
  troubles.first_tangle = report.crossing_place;
}

void add_warnings(const Troubles& troubles, std::vector<std::string>& warnings) {
  if (troubles.tangled_frames > 0) {
    warnings.push_back(fmt::format(
        "cloth was pinched or tangled, and crosses something in {} from {} to {}; first near {}",
        counted(troubles.tangled_frames, "frame"), troubles.first_tangled_frame,
        troubles.last_tangled_frame, describe(troubles.first_tangle)));
  }
  if (troubles.rough_steps > 0) {
    warnings.push_back(fmt::format("the solver missed its tolerance in {}, even at the shortest",
                                   counted(troubles.rough_steps, "step")));
  }
}

}  // namespace

Simulation simulate(const std::filesystem::path& scene_file, const std::filesystem::path& output,
                    const SimulationSettings& settings) {
  Scene scene = read_scene(scene_file);
  scene.air.seed = settings.seed;
  Recorder recorder(output, recorded_meshes(scene, settings.colliders), scene.fps);
  const World world = build_world(scene);
  const std::vector<int> pieces = pieces_of(world.model.mesh);
  Simulation result{.frames = scene.last_frame + 1,
                    .pieces = count(std::set(pieces.begin(), pieces.end())),
                    .warnings = scene.warnings};

  const Solver solver = settings.solver.value_or(scene.solver);
  const std::uint64_t inputs = fingerprint(
      scene.files, std::array<std::uint64_t, 3>{settings.seed, settings.colliders ? 1U : 0U,
                                                static_cast<std::uint64_t>(solver)});
  const bool resumes = settings.resume && std::filesystem::exists(recorder.checkpoint_path());
  Checkpoint run = resumes ? read_checkpoint(recorder.checkpoint_path(), inputs)
                           : Checkpoint{inputs, first_state(scene, world)};
  recorder.start(resumes ? run.state.frame + 1 : 0);
  const auto record = [&] {
    recorder.add(recorded_positions(scene, run.state, settings.colliders));
    write_checkpoint(recorder.checkpoint_path(), run);
    try {
      if (settings.progress) {
        settings.progress(1.0 * run.state.frame / std::max(scene.last_frame, 1));
      }
    } catch (...) {
      recorder.publish();
      throw;
    }
  };
  if (!resumes) record();

  const auto play = [&](auto& stepper, const auto& finish_frame) {
    while (run.state.frame < scene.last_frame) {
      const auto began = std::chrono::steady_clock::now();
      const FrameReport report = stepper.advance_frame(run.state);
      result.step_seconds +=
          std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
      note(report, run.state.frame, run.troubles);
      finish_frame();
      record();
    }
  };
  if (solver == Solver::accurate) {
    DynamicSolver accurate(world, 1 / scene.fps);
    play(accurate, [] {});
  } else {
    Playback playback(world, 1 / scene.fps, scene.realtime, run.state);
    play(playback, [&] { playback.solver().save(run.state); });
  }

  if (const int stale = recorder.finish(); stale > 0) {
    result.warnings.push_back(fmt::format("{} still holds {} of a longer run", output.string(),
                                          counted(stale, "later frame")));
  }
  add_warnings(run.troubles, result.warnings);
  result.converged = run.troubles.rough_steps == 0;
  return result;
}

}  // namespace muslin
