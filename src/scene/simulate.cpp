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

using Clock = std::chrono::steady_clock;

// A checkpoint can cost more than a realtime frame.
constexpr auto checkpoint_interval = std::chrono::milliseconds(500);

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

/// Calls `record` after each further frame. Returns the seconds spent in stepping.
double play(const Scene& scene, const World& world, Solver solver, Checkpoint& run,
            const std::function<void()>& record, std::vector<std::string>& warnings) {
  std::optional<DynamicSolver> accurate;
  std::optional<Playback> realtime;
  if (solver == Solver::accurate) {
    accurate.emplace(world, 1 / scene.fps);
  } else {
    realtime.emplace(world, 1 / scene.fps, scene.realtime, run.state);
    const double borne = realtime->solver().stepper().hierarchy().shares().bending;
    if (constexpr double enough = 0.9; borne < enough) {
      warnings.push_back(fmt::format(
          "the realtime solver bears only {:.0f}% of this cloth's bending rigidity; give a shorter "
          "step in [realtime], or use the accurate solver",
          100 * borne));
    }
  }
  std::chrono::duration<double> spent{};
  while (run.state.frame < scene.last_frame) {
    const auto began = Clock::now();
    const FrameReport report =
        accurate ? accurate->advance_frame(run.state) : realtime->advance_frame(run.state);
    spent += Clock::now() - began;
    if (realtime) realtime->solver().save(run.state);
    note(report, run.state.frame, run.troubles);
    record();
  }
  return spent.count();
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
  auto last_saved = Clock::time_point::min();
  const auto record = [&] {
    recorder.add(recorded_positions(scene, run.state, settings.colliders));
    if (Clock::now() >= last_saved + checkpoint_interval) {
      write_checkpoint(recorder.checkpoint_path(), run);
      last_saved = Clock::now();
    }
    try {
      if (settings.progress) {
        settings.progress(1.0 * run.state.frame / std::max(scene.last_frame, 1));
      }
    } catch (...) {
      write_checkpoint(recorder.checkpoint_path(), run);
      recorder.publish();
      throw;
    }
  };
  if (!resumes) record();

  result.step_seconds = play(scene, world, solver, run, record, result.warnings);

  if (const int stale = recorder.finish(); stale > 0) {
    result.warnings.push_back(fmt::format("{} still holds {} of a longer run", output.string(),
                                          counted(stale, "later frame")));
  }
  add_warnings(run.troubles, result.warnings);
  result.converged = run.troubles.rough_steps == 0;
  return result;
}

}  // namespace muslin
