#include "muslin/render.hpp"

#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "formats/look/look_file.hpp"
#include "options.hpp"

namespace muslin::cli {
namespace {

std::optional<std::array<int, 2>> size_of(const Arguments& arguments) {
  if (!arguments.text("--size")) return std::nullopt;
  const std::string text = replace_all(to_lower(*arguments.text("--size")), "\u00d7", "x");
  const char* const end = text.data() + text.size();
  int width = 0;
  int height = 0;
  const char* middle = std::from_chars(text.data(), end, width).ptr;
  if (*middle != 'x' || std::from_chars(middle + 1, end, height).ptr != end) {
    throw Error(fmt::format("--size: '{}' is not a size such as 960x540", text));
  }
  return std::array{width, height};
}

void run_render(const Arguments& arguments, Output& output) {
  RenderSettings settings{.cloth = cloth_settings(arguments),
                          .size = size_of(arguments),
                          .samples = arguments.integer("--samples", 1, most_samples),
                          .seconds = arguments.quantity("--time", quantities::time_budget),
                          .camera = arguments.point("--camera"),
                          .target = arguments.point("--target"),
                          .fov = arguments.quantity("--fov", quantities::field_of_view),
                          .aperture = arguments.quantity("--aperture", quantities::aperture),
                          .exposure = arguments.quantity("--exposure", quantities::stops),
                          .environment = arguments.text("--environment"),
                          .frame = arguments.integer("--frame", 0, 1'000'000),
                          .turntable = arguments.integer("--turntable", 1, 10'000).value_or(0),
                          .progress = output.progress("Rendering"),
                          .stop = output.catch_interrupt()};
  if (arguments.text("--detail")) {
    settings.detail = static_cast<RenderSettings::Detail>(
        arguments.choice("--detail", {"auto", "threads", "surface"}));
  }
  const Rendering result =
      render(arguments.all("INPUT").front(), arguments.all("--output").front(), settings);
  output.json = {{"render_seconds", result.render_seconds},
                 {"samples", result.samples},
                 {"frames", result.frames},
                 {"denoised", result.denoised}};
  output.text = fmt::format("{} at {:.0f} samples a pixel{}, in {:.1f} s\n",
                            counted(result.frames, "picture"), result.samples,
                            result.denoised ? ", denoised" : "", result.render_seconds);
  output.written = {span_of(result.files)};
  output.warnings = result.warnings;
  output.met_tolerance = result.converged && !result.stopped;
  if (result.stopped) output.warnings.emplace_back("interrupted; the picture so far is written");
}

}  // namespace

Command render_command() {
  return {"render", "Make a picture of woven curves, a mesh or a scene",
          with_cloth_options(
              {{"INPUT", "", "The output of weave, a mesh, or a scene file", true},
               output_option("OUT", ".png or .exr, with #### for a sequence; or an animated .apng"),
               {"--size", "960x540", "In pixels"},
               {"--samples", "N", "For each pixel [up to 64, where they are needed]"},
               {"--time", "30s", "Sample each picture for this long"},
               {"--camera", "X,Y,Z", "In the input's units [frames the subject]"},
               {"--target", "X,Y,Z", "Where the camera looks, and is in focus"},
               {"--fov", "35deg", "Across the picture's width"},
               {"--aperture", "2mm", "The lens's diameter, for depth of field [0]"},
               {"--exposure", "STOPS", "Brightens a PNG [0]"},
               {"--environment", "F.exr", "Light from an EXR or HDR panorama [a studio]"},
               {"--detail", "NAME", "Of a mesh: auto, threads or surface [auto]"},
               {"--frame", "N", "Which frame [the last; all for a sequence]"},
               {"--turntable", "N", "N views around the subject"}}),
          run_render};
}

}  // namespace muslin::cli
