#include "scene/simulate.hpp"

#include <fmt/core.h>
#include <chrono>
#include <random>
#include <set>

#include "base/text.hpp"
#include "formats/files/fingerprint.hpp"
#include "formats/files/input_guard.hpp"
#include "geometry/twins.hpp"
#include "muslin/error.hpp"
#include "scene/earlier_run.hpp"
#include "scene/output_meshes.hpp"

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

/// A run that began in format 1 has one vertex for all that lie at one place. Where that made
/// layers into one, its run must end on such meshes.
void weld_as_before(Checkpoint& run, Scene& scene) {
  const auto has_layers = [](const Scene::Object& object) {
    const std::vector<int> twins = first_twins(object.welded.mesh);
    return std::set(twins.begin(), twins.end()).size() < twins.size();
  };
  if (run.welds_layers && (std::ranges::any_of(scene.cloths, has_layers) ||
                           std::ranges::any_of(scene.colliders, has_layers))) {
    scene = read_scene(scene.files[0], Welding::all);
    scene.warnings.emplace_back(
        "this run began with its stacked panels welded into one, and ends so; run it again to keep "
        "them apart");
  } else {
    run.welds_layers = false;
  }
}

/// With the volumes that the frame's meshes have.
std::vector<GasState> gas_of(const Model& model, const State& state) {
  std::vector<GasState> gas = state.gas;
  for (int i = 0; i < count(gas); ++i) {
    gas[i].volume = std::max(model.chambers[i].enclosure.volume(state.pose.positions), 0.0);
  }
  return gas;
}

/// Older formats have no time, and the realtime solver had other numbers in place of its
/// frictions and its memory.
void complete_migration(Checkpoint& run, const SolverSettings& settings) {
  if (run.format >= 3) return;
  State& state = run.snapshot.state;
  state.time = settings.frame_time * state.frame;
  if (settings.solver == Solver::accurate) return;
  state.frictions.clear();
  run.snapshot.solver_memory.clear();
}

void summarise(Simulator& simulator, const Checkpoint& run, Simulation& result) {
  const std::vector<int> pieces = pieces_of(simulator.model().mesh);
  result.pieces = count(std::set(pieces.begin(), pieces.end()));
  result.tears = simulator.state().tears;
  result.chambers.resize(simulator.model().chambers.size());
  for (const std::vector<GasState>& frame : run.gas) {
    for (int i = 0; i < std::min(count(frame), count(result.chambers)); ++i) {
      result.chambers[i].volume.push_back(frame[i].volume);
      result.chambers[i].pressure.push_back(frame[i].pressure);
    }
  }
  result.converged = simulator.diagnostics().rough_steps == 0;
  std::ranges::copy(simulator.warnings(), std::back_inserter(result.warnings));
}

/// Writes a simulator's frames, and the checkpoint from which an interrupted run goes on.
class Recording {
 public:
  /// Keeps references.
  Recording(const Scene& scene, OutputMeshes& outputs, Recorder& recorder, Simulator& simulator,
            Checkpoint& run)
      : cloths_(count(scene.cloths)),
        outputs_(outputs),
        recorder_(recorder),
        simulator_(simulator),
        run_(run) {
    follow_rips();
  }

  /// If `tell` throws, as it does to cancel, the frames so far are kept.
  void add_frame(const std::function<void()>& tell) {
    const State& state = simulator_.state();
    follow_rips();
    recorder_.add(outputs_.positions(state));
    if (!state.gas.empty()) run_.gas.push_back(gas_of(simulator_.model(), state));
    if (Clock::now() >= last_saved_ + checkpoint_interval) save();
    try {
      tell();
    } catch (...) {
      save();
      recorder_.publish();
      throw;
    }
  }

 private:
  void follow_rips() {
    if (!outputs_.follow(simulator_.state().rips)) return;
    for (int cloth = 0; cloth < cloths_; ++cloth)
      recorder_.set_rips(cloth, outputs_.rips_of(cloth));
  }

  void save() {
    run_.snapshot = simulator_.save();
    write_bytes(recorder_.checkpoint_path(), checkpoint_bytes(run_));
    last_saved_ = Clock::now();
  }

  int cloths_;
  OutputMeshes& outputs_;
  Recorder& recorder_;
  Simulator& simulator_;
  Checkpoint& run_;
  Clock::time_point last_saved_ = Clock::time_point::min();
};

}  // namespace

Simulation simulate_until(Scene scene, int last_frame, std::uint64_t inputs,
                          const std::filesystem::path& output, const SimulationSettings& settings) {
  const SolverSettings solving = solver_settings(scene, settings.solver.value_or(scene.solver));
  check_output_kind(scene, output);
  OutputMeshes outputs(scene, settings.colliders);
  Recorder recorder(output, outputs.meshes(), scene.fps);
  EarlierRun earlier(recorder, inputs, settings.resume);
  const int first_frame = earlier.checkpoint ? earlier.checkpoint->snapshot.state.frame + 1 : 0;
  recorder.check_room(first_frame, last_frame);
  if (earlier.checkpoint) {
    weld_as_before(*earlier.checkpoint, scene);
    complete_migration(*earlier.checkpoint, solving);
  }

  Model model = build_model(scene, solving.solver);
  Checkpoint run = earlier.checkpoint ? std::move(*earlier.checkpoint)
                                      : Checkpoint{inputs, {.state = first_state(scene, model)}};
  Simulator simulator(std::move(model), solving, std::move(run.snapshot));
  Controls controls{.air = scene.air};
  controls.air.seed = settings.seed;

  Simulation result{
      .frames = last_frame + 1, .warnings = scene.warnings, .resumed_from = first_frame};
  Recording recording(scene, outputs, recorder, simulator, run);
  recorder.lock();
  earlier.make_way(scene, result.warnings);
  recorder.start(first_frame);
  const auto tell = [&] {
    if (settings.progress) settings.progress(1.0 * simulator.frame() / std::max(last_frame, 1));
  };
  if (first_frame == 0) recording.add_frame(tell);
  while (simulator.frame() < last_frame) {
    const auto began = Clock::now();
    simulator.advance(controls);
    result.step_seconds += std::chrono::duration<double>(Clock::now() - began).count();
    recording.add_frame(tell);
  }
  if (const int stale = recorder.finish(); stale > 0) {
    result.warnings.push_back(fmt::format("{} still holds {} of a longer run", output.string(),
                                          counted(stale, "later frame")));
  }
  summarise(simulator, run, result);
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
