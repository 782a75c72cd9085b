#include "drapes.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/statistics.hpp"
#include "lab/drape/drape.hpp"
#include "lab/drape/rig.hpp"
#include "muslin/error.hpp"

namespace muslin::cli {

std::vector<MeasuredPhoto> measure_paths(std::span<const std::string> paths,
                                         const Arguments& arguments, bool keep_pictures,
                                         Output& output) {
  const PhotoSettings settings{
      .rig = rig_of(arguments),
      .scale = arguments.quantity("--scale", quantities::scale),
      .scale_error = arguments.quantity("--scale-error", quantities::scale_error),
      .scale_from = arguments.text("--scale-from"),
      .marker_size = arguments.quantity("--marker-size", quantities::marker_size),
      .disc_height = arguments.quantity("--disc-height", quantities::disc_height),
      .camera_height = arguments.quantity("--camera-height", quantities::camera_height),
      .background = arguments.text("--background"),
      .mask = arguments.text("--mask")};
  std::vector<MeasuredPhoto> photos =
      measure_photos(list_photos(paths), settings, keep_pictures, output.progress("Measuring"));
  for (const MeasuredPhoto& photo : photos) {
    std::ranges::copy(photo.drape.warnings, std::back_inserter(output.warnings));
  }
  return photos;
}

void print_drapes(std::span<const Drape> drapes, std::span<const std::string> names,
                  const std::string& key, Output& output) {
  output.json["drape_coefficient"] = mean(drapes, &Drape::coefficient);
  output.json["folds"] = mean(drapes, fold_count);
  output.json["fold_depth"] = mean(drapes, fold_depth);
  output.text += "Coefficient  Folds  Fold depth\n";
  for (int i = 0; i < count(drapes); ++i) {
    const Drape& drape = drapes[i];
    Json entry = key == "images" ? Json{{"file", names[i]}} : Json::object();
    entry.update({{"area", drape.area},
                  {"drape_coefficient", drape.coefficient},
                  {"folds", drape.fold_depths.size()},
                  {"fold_depth", fold_depth(drape)},
                  {"radius", drape.radius},
                  {"spectrum", drape.spectrum}});
    output.json[key].push_back(entry);
    output.text += fmt::format("{:11.3f}  {:5}  {:7.1f} mm  {}\n", drape.coefficient,
                               drape.fold_depths.size(), 1000 * fold_depth(drape), names[i]);
  }
  if (drapes.size() == 1) return;
  const auto summary = [&](const auto& statistic, std::string_view label) {
    output.text +=
        fmt::format("{:11.3f}  {:5.1f}  {:7.1f} mm  {}\n", statistic(&Drape::coefficient),
                    statistic(fold_count), 1000 * statistic(fold_depth), label);
  };
  output.text += '\n';
  summary([&](const auto& value_of) { return mean(drapes, value_of); }, "mean");
  summary([&](const auto& value_of) { return deviation(drapes, value_of); }, "standard deviation");
}

}  // namespace muslin::cli
