#include "scene/simulate.hpp"

#include <fmt/core.h>
#include <chrono>
#include <random>
#include <set>

#include "base/text.hpp"
#include "formats/files/input_guard.hpp"
#include "geometry/twins.hpp"
#include "muslin/error.hpp"
#include "scene/cast.hpp"
#include "scene/earlier_run.hpp"
#include "solvers/accurate/dynamics.hpp"
#include "solvers/realtime/playback.hpp"

namespace muslin {
namespace {

using Clock = std::chrono::steady_clock;

// A checkpoint can cost more than a realtime frame.
constexpr auto checkpoint_interval = std::chrono::milliseconds(500);

void check_output_kind(const Scene& scene, const std::filesystem::path& output) {
  for (const Scene::Cloth& cloth : scene.cloths) {
    if (!is_point_cache(output) || (!cloth.cut.can_tear() && cloth.cuts.empty())) continue;
    throw Error(
        fmt::format("'{}': PC2 and MDD cannot hold cloth that tears or is cut, as '{}' may; write "
                    "OBJ frames, .usda or .glb",
                    output.string(), cloth.source.name));
  }
}

std::uint64_t fingerprint_of(const Scene& scene, const InputGuard& guard,
                             const SimulationSettings& settings) {
  // What came through a pipe cannot be read again, so it counts as changed.
  if (!settings.resume && !std::filesystem::is_regular_file(scene.files[0])) {
    return std::random_device()();
  }
  const auto solver = static_cast<std::uint64_t>(settings.solver.value_or(scene.solver));
  return fingerprint(guard.inputs(), std::array<std::uint64_t, 3>{
                                         settings.seed, settings.colliders ? 1U : 0U, solver});
}

/// A checkpoint of format 1 has one vertex for all that lie at one place. Where that made layers
/// into one, its run must end on such meshes.
void migrate(Checkpoint& run, Scene& scene) {
  const auto has_layers = [](const Scene::Object& object) {
    const std::vector<int> twins = first_twins(object.welded.mesh);
    return std::set(twins.begin(), twins.end()).size() < twins.size();
  };
  if (run.format == 1 && (std::ranges::any_of(scene.cloths, has_layers) ||
                          std::ranges::any_of(scene.colliders, has_layers))) {
    scene = read_scene(scene.files[0], Welding::all);
    scene.warnings.emplace_back(
        "this run began with its stacked panels welded into one, and ends so; run it again to keep "
        "them apart");
  } else {
    run.format = checkpoint_format;
  }
}

/// With the volumes that the frame's meshes have.
std::vector<GasState> gas_of(const World& world, const State& state) {
  std::vector<GasState> gas = state.gas;
  for (int i = 0; i < count(gas); ++i) {
    gas[i].volume = std::max(world.model.chambers[i].enclosure.volume(state.pose.positions), 0.0);
  }
  return gas;
}

void summarise(const World& world, const Checkpoint& run, Simulation& result) {
  const std::vector<int> pieces = pieces_of(world.model.mesh);
  result.pieces = count(std::set(pieces.begin(), pieces.end()));
  result.tears = run.state.tears;
  result.chambers.resize(world.model.chambers.size());
  for (const std::vector<GasState>& frame : run.gas) {
    for (int i = 0; i < count(frame); ++i) {
      result.chambers[i].volume.push_back(frame[i].volume);
      result.chambers[i].pressure.push_back(frame[i].pressure);
    }
  }
  result.converged = run.diagnostics.rough_steps == 0;
}

/// Calls `record` after each further frame. Returns the seconds spent in stepping.
double play(const Scene& scene, int last_frame, TornWorld& world, Solver solver, Checkpoint& run,
            const std::function<void()>& record, std::vector<std::string>& warnings) {
  std::optional<DynamicSolver> accurate;
  std::optional<Playback> realtime;
  if (solver == Solver::accurate) {
    accurate.emplace(world, 1 / scene.fps);
  } else {
    realtime.emplace(world, 1 / scene.fps, scene.realtime, run.state);
    warn_of_softening(*realtime, warnings);
  }
  std::chrono::duration<double> spent{};
  while (run.state.frame < last_frame) {
    const auto began = Clock::now();
    const FrameReport report =
        accurate ? accurate->advance_frame(run.state) : realtime->advance_frame(run.state);
    spent += Clock::now() - began;
    if (realtime) realtime->solver().save(run.state);
    run.diagnostics.note(report, run.state.frame);
    record();
  }
  return spent.count();
}

}  // namespace

Simulation simulate_until(Scene scene, int last_frame, std::uint64_t inputs,
                          const std::filesystem::path& output, const SimulationSettings& settings) {
  const Solver solver = settings.solver.value_or(scene.solver);
  check_output_kind(scene, output);
  Cast cast(scene, settings.colliders);
  Recorder recorder(output, cast.meshes(), scene.fps);
  EarlierRun earlier(recorder, inputs, settings.resume);
  const int first_frame = earlier.checkpoint ? earlier.checkpoint->state.frame + 1 : 0;
  recorder.check_room(first_frame, last_frame);
  if (earlier.checkpoint) migrate(*earlier.checkpoint, scene);
  scene.air.seed = settings.seed;
  const World whole = build_world(scene, solver);
  Simulation result{
      .frames = last_frame + 1, .warnings = scene.warnings, .resumed_from = first_frame};

  Checkpoint run = earlier.checkpoint ? std::move(*earlier.checkpoint)
                                      : Checkpoint{inputs, first_state(scene, whole)};
  TornWorld world(whole, run.state.rips);
  const auto follow_rips = [&] {
    if (!cast.follow(run.state.rips)) return;
    for (int cloth = 0; cloth < count(scene.cloths); ++cloth) {
      recorder.set_rips(cloth, cast.rips_of(cloth));
    }
  };
  follow_rips();
  recorder.lock();
  earlier.make_way(scene, result.warnings);
  recorder.start(first_frame);
  auto last_saved = Clock::time_point::min();
  const auto record = [&] {
    follow_rips();
    recorder.add(cast.positions(run.state));
    if (!run.state.gas.empty()) run.gas.push_back(gas_of(world.now(), run.state));
    if (Clock::now() >= last_saved + checkpoint_interval) {
      write_checkpoint(recorder.checkpoint_path(), run);
      last_saved = Clock::now();
    }
    try {
      if (settings.progress) settings.progress(1.0 * run.state.frame / std::max(last_frame, 1));
    } catch (...) {
      write_checkpoint(recorder.checkpoint_path(), run);
      recorder.publish();
      throw;
    }
  };
  if (first_frame == 0) record();

  result.step_seconds = play(scene, last_frame, world, solver, run, record, result.warnings);

  if (const int stale = recorder.finish(); stale > 0) {
    result.warnings.push_back(fmt::format("{} still holds {} of a longer run", output.string(),
                                          counted(stale, "later frame")));
  }
  run.diagnostics.add_warnings(result.warnings);
  summarise(world.now(), run, result);
  return result;
}

Simulation simulate(const std::filesystem::path& scene_file, const std::filesystem::path& output,
                    const SimulationSettings& settings) {
  InputGuard guard;
  Scene scene = read_scene(scene_file);
  guard.close();
  const int last_frame = scene.last_frame;
  const std::uint64_t inputs = fingerprint_of(scene, guard, settings);
  return simulate_until(std::move(scene), last_frame, inputs, output, settings);
}

}  // namespace muslin
