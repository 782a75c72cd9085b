#include "jobs/simulate/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/text.hpp"
#include "jobs/report/simulation_report.hpp"
#include "muslin/error.hpp"
#include "simulation/inspection/inspection_warnings.hpp"

namespace muslin {
namespace {

/// The cloths', and then the colliders'.
std::vector<std::string> body_names(const PreparedScene& scene) {
  std::vector<std::string> names;
  const auto add = [&](const PreparedScene::Object& own) { names.push_back(own.source.name); };
  std::ranges::for_each(scene.cloths, add);
  std::ranges::for_each(scene.colliders, add);
  return names;
}

}  // namespace

void summarise(const PreparedScene& scene, Simulator& simulator, const Checkpoint& run,
               Simulation& result) {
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
  for (const Inspection& frame : run.inspections) {
    result.crossings.push_back(frame.crossings());
    result.stray_crossings.push_back(frame.stray_crossings());
    result.strain.push_back(frame.strain);
    result.mean_strain.push_back(frame.mean_strain);
  }
  result.converged = simulator.diagnostics().rough_steps == 0 && result.stray_crossings.back() == 0;

  // The inspections say all that the solver's own account of its tangles would, and more.
  const auto warnings = std::back_inserter(result.warnings);
  std::ranges::copy(simulator.solver().warnings(), warnings);
  const auto is_carried = [&](int cloth) { return simulator.model().is_carried(cloth); };
  std::ranges::copy(inspection_warnings(run.inspections, body_names(scene), is_carried), warnings);
  simulator.diagnostics().warn_of_rough_steps(result.warnings);
}

std::string report_page(const PreparedScene& scene, Solver solver, const Checkpoint& run,
                        const Playback& playback, const Simulation& result) {
  const std::vector<std::string> names = body_names(scene);
  return simulation_report(
      {.title = std::filesystem::path(scene.name).filename(),
       .subtitle =
           fmt::format("{} at {:g} a second, in the {} solver", counted(result.frames, "frame"),
                       scene.fps, solver == Solver::accurate ? "accurate" : "realtime"),
       .cloths = std::span(names).first(scene.cloths.size()),
       .inspections = run.inspections,
       .warnings = result.warnings,
       .still = [&](int frame) -> std::optional<Still> {
         try {
           return Still(playback.model_in(frame).now(), playback.points_in(frame));
         } catch (const Error&) {
           return std::nullopt;
         }
       }});
}

}  // namespace muslin
