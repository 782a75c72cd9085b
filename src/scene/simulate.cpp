#include "muslin/simulate.hpp"

#include <chrono>
#include <set>

#include "accurate/dynamics.hpp"
#include "core/text.hpp"
#include "io/input_guard.hpp"
#include "muslin/error.hpp"
#include "realtime/playback.hpp"
#include "scene/cast.hpp"
#include "scene/checkpoint.hpp"
#include "scene/places.hpp"
#include "scene/recorder.hpp"
#include "scene/scene.hpp"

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

std::uint64_t fingerprint_of(const InputGuard& guard, const SimulationSettings& settings,
                             Solver solver) {
  return fingerprint(guard.inputs(),
                     std::array<std::uint64_t, 3>{settings.seed, settings.colliders ? 1U : 0U,
                                                  static_cast<std::uint64_t>(solver)});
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
  result.converged = run.troubles.rough_steps == 0;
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
double play(const Scene& scene, TornWorld& world, Solver solver, Checkpoint& run,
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
  InputGuard guard;
  Scene scene = read_scene(scene_file);
  guard.close();
  scene.air.seed = settings.seed;
  const Solver solver = settings.solver.value_or(scene.solver);
  check_output_kind(scene, output);
  Cast cast(scene, settings.colliders);
  Recorder recorder(output, cast.meshes(), scene.fps);
  if (!settings.resume) recorder.check_room(0, scene.last_frame);
  const World whole = build_world(scene, solver);
  Simulation result{.frames = scene.last_frame + 1, .warnings = scene.warnings};

  const std::uint64_t inputs = fingerprint_of(guard, settings, solver);
  const bool resumes = settings.resume && std::filesystem::exists(recorder.checkpoint_path());
  Checkpoint run = resumes ? read_checkpoint(recorder.checkpoint_path(), inputs)
                           : Checkpoint{inputs, first_state(scene, whole)};
  TornWorld world(whole, run.state.rips);
  const auto follow_rips = [&] {
    if (!cast.follow(run.state.rips)) return;
    for (int cloth = 0; cloth < count(scene.cloths); ++cloth) {
      recorder.set_rips(cloth, cast.rips_of(cloth));
    }
  };
  follow_rips();
  const int first_frame = resumes ? run.state.frame + 1 : 0;
  if (settings.resume) recorder.check_room(first_frame, scene.last_frame);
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
  summarise(world.now(), run, result);
  return result;
}

}  // namespace muslin
