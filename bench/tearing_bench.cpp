// Realtime frames of a 1 m sheet of 90 by 90 vertices while it tears, against the same frames of
// the same scene with cloth that is too strong to tear.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/statistics.hpp"
#include "common.hpp"
#include "scene/build_model.hpp"

namespace muslin {
namespace {

Scene sheet() {
  const Fabric fabric{.weight = 0.2, .stretch = {2000, 2000, 30}, .bending = {1.1e-5, 1.1e-5}};
  return {
      .solver = Solver::realtime,
      .cloths = {
          {.shape = Scene::Rectangle{.size = {1, 1}, .resolution = 0.011236, .normal = {0, 0, 1}},
           .fabric = fabric,
           .pins = {{.selection = Scene::Span{{-1, 0.499, -1}, {1, 1, 1}}},
                    {.selection = Scene::Span{{-1, -1, -1}, {1, -0.499, 1}}}}}}};
}

Scene pulled(bool self_contact) {
  Scene scene = sheet();
  scene.cloths[0].pins[1].motion.keys = {{}, {.time = 1, .translate = {0, -0.2, 0}}};
  scene.cloths[0].self_contact = self_contact;
  return scene;
}

Scene shot() {
  Scene scene = sheet();
  scene.colliders = {{.shape = Sphere{{0, 0, -0.15}, 0.1},
                      .motion = {.keys = {{}, {.time = 1, .translate = {0, 0, 0.8}}}}}};
  return scene;
}

struct Run {
  std::vector<double> seconds;  // By frame; the least of three runs.
  Rips rips;
};

Run timed(Scene given, double tear_strain) {
  given.cloths[0].tear_strain = {tear_strain, tear_strain};
  PreparedScene scene = prepare(given);
  Run run{.seconds = std::vector<double>(scene.last_frame, INFINITY)};
  for (int repeat = 0; repeat < 3; ++repeat) {
    Simulator simulator = simulator_for(scene, solver_settings(scene));
    for (double& seconds : run.seconds) {
      seconds = std::min(seconds, seconds_for([&] { simulator.advance({}); }));
    }
    run.rips = simulator.state().rips;
  }
  return run;
}

void compare(std::string_view name, const Scene& scene) {
  const Run torn = timed(scene, 0.1);
  const Run whole = timed(scene, 10);
  const int first = torn.rips.copies.at(0).frame - 1;
  const int frames = torn.rips.copies.back().frame - first;
  const auto tearing = [&](const Run& run) {
    return std::span(run.seconds).subspan(first, frames);
  };
  const double usual = mean(tearing(whole), std::identity());
  fmt::print(
      "{}: tears for {} frames, which take {:.1f} ms untorn; {:.2f}x in the mean and {:.2f}x at "
      "worst; {:.2f}x over the whole second\n",
      name, frames, 1000 * usual, mean(tearing(torn), std::identity()) / usual,
      std::ranges::max(tearing(torn)) / usual,
      mean(torn.seconds, std::identity()) / mean(whole.seconds, std::identity()));
}

}  // namespace
}  // namespace muslin

int main() {
  muslin::compare("Pulled apart", muslin::pulled(true));
  muslin::compare("The same without self-contact", muslin::pulled(false));
  muslin::compare("Shot through", muslin::shot());
}
