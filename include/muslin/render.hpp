#pragma once

#include <array>
#include <functional>
#include "muslin/weave.hpp"

namespace muslin {

struct Scene;  // In muslin/scene.hpp.

/// What is given here replaces what the look file says.
struct RenderSettings {
  enum class Detail { automatic, threads, surface };

  ClothSettings cloth;
  std::optional<std::array<int, 2>> size;
  std::optional<int> samples;
  std::optional<double> seconds;  ///< For each picture.
  std::optional<Vec3> camera;     ///< In the input's units.
  std::optional<Vec3> target;
  std::optional<double> fov;       ///< Across the picture's width, rad.
  std::optional<double> aperture;  ///< m
  std::optional<double> exposure;  ///< In stops.
  std::optional<std::filesystem::path> environment;
  std::optional<Detail> detail;
  std::optional<int> frame;  ///< By default the last; or all, if the output is a sequence.
  int turntable = 0;         ///< Views in one turn about the subject.
  Progress progress;
  std::function<bool()>
      stop;  ///< Asked from any thread. Once it is true, the picture so far is written.
};

struct Rendering {
  double render_seconds = 0;  ///< Of building and tracing: no reading, simulating or writing.
  double samples = 0;         ///< For each pixel, in the mean.
  int frames = 0;
  bool denoised = false;
  bool stopped = false;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> warnings;
  bool converged = true;  ///< A scene's simulation met its tolerance.
};

/// Renders woven curves, a mesh or a scene file. The output is a .png or .exr file, a sequence of
/// them with # for the number, or an animated .apng.
Rendering render(const std::filesystem::path& input, const std::filesystem::path& output,
                 const RenderSettings& settings = {});
Rendering render(const Scene& scene, const std::filesystem::path& output,
                 const RenderSettings& settings = {});

}  // namespace muslin
