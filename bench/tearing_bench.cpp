// Realtime frames of a 1 m sheet of 90 by 90 vertices while it tears, against the same frames of
// the same scene with cloth that is too strong to tear.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/statistics.hpp"
#include "common.hpp"
#include "formats/files/output.hpp"
#include "scene/scene.hpp"
#include "simulation/simulator.hpp"

namespace muslin {
namespace {

constexpr std::string_view sheet = R"(duration = 1
[[cloth]]
fabric = "fabric.toml"
rectangle = { size = [1, 1], resolution = 0.011236, normal = [0, 0, 1] }
)";

constexpr std::string_view pulled = R"(
[[cloth.pins]]
box = [[-1, 0.499, -1], [1, 1, 1]]
[[cloth.pins]]
box = [[-1, -1, -1], [1, -0.499, 1]]
motion = [{ time = 0, translate = [0, 0, 0] }, { time = 1, translate = [0, -0.2, 0] }]
)";

constexpr std::string_view shot = R"(
pins = [{ box = [[-1, 0.499, -1], [1, 1, 1]] }, { box = [[-1, -1, -1], [1, -0.499, 1]] }]
[[collider]]
sphere = { center = [0, 0, -0.15], radius = 0.1 }
motion = [{ time = 0, translate = [0, 0, 0] }, { time = 1, translate = [0, 0, 0.8] }]
)";

struct Run {
  std::vector<double> seconds;  // By frame; the least of three runs.
  Rips rips;
};

Run timed(std::string_view rest, double tear_strain) {
  const std::filesystem::path folder = std::filesystem::temp_directory_path() / "muslin-bench";
  make_folder(folder);
  write_bytes(folder / "fabric.toml",
              "weight = 0.2\nstretch = { warp = 2000, weft = 2000, shear = 30 }\n"
              "bending = { warp = 1.1e-5, weft = 1.1e-5 }");
  write_bytes(folder / "scene.toml", fmt::format("{}tear_strain = {}{}", sheet, tear_strain, rest));
  Scene scene = read_scene(folder / "scene.toml");
  std::filesystem::remove_all(folder);
  const Model model = build_model(scene, Solver::realtime);
  Run run{.seconds = std::vector<double>(scene.last_frame, INFINITY)};
  for (int repeat = 0; repeat < 3; ++repeat) {
    Simulator simulator(model, solver_settings(scene, Solver::realtime),
                        {.state = first_state(scene, model)});
    for (double& seconds : run.seconds) {
      seconds = std::min(seconds, seconds_for([&] { simulator.advance({}); }));
    }
    run.rips = simulator.state().rips;
  }
  return run;
}

void compare(std::string_view name, std::string_view rest) {
  const Run torn = timed(rest, 0.1);
  const Run whole = timed(rest, 10);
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
  muslin::compare("Pulled apart", muslin::pulled);
  muslin::compare("The same without self-contact",
                  "\nself_contact = false" + std::string(muslin::pulled));
  muslin::compare("Shot through", muslin::shot);
}
