#include "jobs/report/report.hpp"

#include <fmt/core.h>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "fabric/fabric.hpp"
#include "jobs/report/figures.hpp"
#include "jobs/report/html.hpp"
#include "lab/drape/drape.hpp"
#include "lab/drape/rig.hpp"

namespace muslin {
namespace {

std::string captioned(std::string_view picture, std::string_view name, const Drape& drape) {
  return fmt::format(
      "<figure>{}<figcaption><b>{}</b><br>Coefficient {:.3f}, {}</figcaption></figure>\n", picture,
      escaped(name), drape.coefficient, counted(count(drape.fold_depths), "fold"));
}

std::string name_of(const MeasuredPhoto& photo) {
  return std::filesystem::path(photo.file).filename();
}

std::string photos_section(std::span<const MeasuredPhoto> photos, const Rig& rig) {
  std::string cards;
  for (const MeasuredPhoto& photo : photos) {
    const std::array curves{Curve{photo.drape, "real"}};
    cards += block("card", captioned(photo_figure(photo, rig), name_of(photo), photo.drape) +
                               unrolled_figure(curves, rig, 260, 125) +
                               warnings_of(photo.drape.warnings));
  }
  return section(
      "Photos",
      "Check that each blue outline follows the fabric's edge. The dashed circle has the "
      "disc's size, and is centred on the outline.",
      block("cards", cards));
}

std::string spectrum_section(std::span<const Drape> real, std::span<const Drape> simulated) {
  const auto share_of = [](std::string_view kind, std::string_view name,
                           std::span<const Drape> set) {
    return fmt::format("{:.2f} in the <b class=\"{}\">{}</b>",
                       mean(set, [](const Drape& drape) { return drape.spectrum[0]; }), kind, name);
  };
  std::string shares = share_of("real", "photos", real);
  if (!simulated.empty()) shares += " and " + share_of("simulated", "simulations", simulated);
  return section("Spectrum",
                 "Means, with standard deviations. Term 2 is the outline's elongation, and higher "
                 "terms are its folds. Term 0, the mean overhang, is not drawn: it is " +
                     shares + ".",
                 spectrum_figure(real, simulated));
}

/// By how many of its angles a drop must turn for its folds to lie most nearly on the photo's.
int best_turn(const Drape& photo, const Drape& drop) {
  std::vector<double> overlaps(radius_samples);
  for (int turn = 0; turn < radius_samples; ++turn) {
    for (int i = 0; i < radius_samples; ++i) {
      overlaps[turn] += drop.radius[i] * photo.radius[(i + turn) % radius_samples];
    }
  }
  return static_cast<int>(std::ranges::max_element(overlaps) - overlaps.begin());
}

std::string pairs_section(std::span<const MeasuredPhoto> photos, std::span<const Drape> drops,
                          const Rig& rig) {
  std::vector<const MeasuredPhoto*> ranked;
  for (const MeasuredPhoto& photo : photos) ranked.push_back(&photo);
  std::ranges::stable_sort(ranked, {}, [](const auto* photo) { return photo->drape.coefficient; });
  const int pairs = std::min(count(photos), count(drops));
  std::string rows;
  for (int i = 0; i < pairs;
       ++i) {  // The photos are picked evenly from the limpest to the stiffest.
    const MeasuredPhoto& photo = *ranked[(2 * i + 1) * count(photos) / (2 * pairs)];
    const int turn = best_turn(photo.drape, drops[i]);
    const std::array curves{Curve{photo.drape, "real"}, Curve{drops[i], "simulated", turn}};
    rows += block("pair", captioned(photo_figure(photo, rig), name_of(photo), photo.drape) +
                              captioned(drop_figure(drops[i], turn, rig), "Simulated", drops[i]) +
                              unrolled_figure(curves, rig, 540, 250));
  }
  return section("Photographed and simulated",
                 "Each <b class=\"simulated\">simulated drop</b> is turned to line up with a "
                 "<b class=\"real\">photo</b>. No two drops fold alike, so compare their size and "
                 "their kind of folds.",
                 rows);
}

std::string values_section(const Fabric& fabric, const Sources& sources) {
  std::vector<std::vector<std::string>> rows{{"Value", "Result", "Source"}};
  for (const FabricValue& value : values_of(fabric)) {
    const std::string typeset = replace_all(replace_all(value.text, "uN*m", "µN·m"), "m2", "m²");
    rows.push_back({replace_all(value.key, ".", ", "), typeset, sources.at(value.key)});
  }
  return section(
      "Fabric",
      "An outline shows bending length and little else. A prior is assumed, not measured.",
      table(rows));
}

std::string uncertainty_section(const Calibration& calibration) {
  const auto margin = [](double error) {
    return fmt::format("±{:.1f}%", 100 * two_sided_90 * error);
  };
  double variance = 0;
  for (const Uncertainty& part : calibration.uncertainties) variance += square(part.error);
  std::vector<std::vector<std::string>> rows{
      {"From", "Alone", "What would help", "Whole interval then"}};
  for (const Uncertainty& part : calibration.uncertainties) {
    const double after = std::sqrt(variance - square(part.error) + square(part.remedied));
    rows.push_back(
        {part.name, margin(part.error), part.remedy, part.remedy.empty() ? "" : margin(after)});
  }
  return section("How sure it is",
                 "The 90% interval of the bending length is " + margin(std::sqrt(variance)) +
                     ". Its parts add as squares.",
                 table(rows));
}

}  // namespace

std::string measurement_report(std::span<const MeasuredPhoto> photos, const Rig& rig) {
  const std::vector<Drape> drapes = drapes_of(photos);
  const auto spread = [&](const auto& value_of, double factor, int decimals) {
    return drapes.size() == 1 ? "of one photo"
                              : fmt::format("standard deviation {:.{}f}",
                                            factor * deviation(drapes, value_of), decimals);
  };
  const std::string headlines =
      headline("Drape coefficient", fmt::format("{:.3f}", mean(drapes, &Drape::coefficient)),
               spread(&Drape::coefficient, 1, 3)) +
      headline("Folds", fmt::format("{:.1f}", mean(drapes, fold_count)), spread(fold_count, 1, 1)) +
      headline("Fold depth", fmt::format("{:.1f} mm", 1000 * mean(drapes, fold_depth)),
               spread(fold_depth, 1000, 1));
  return page(
      "Drape measurement",
      fmt::format("{} of a {}", counted(count(photos), "photo"), describe(rig)),
      block("headlines", headlines) + spectrum_section(drapes, {}) + photos_section(photos, rig));
}

std::string calibration_report(std::span<const MeasuredPhoto> photos, const Rig& rig,
                               const Calibration& calibration, const Sources& sources) {
  const std::vector<Drape> drapes = drapes_of(photos);
  const std::vector<Drape>& drops = calibration.drops;
  const auto versus = [&](std::string_view label, const auto& value_of, int decimals) {
    return headline(
        label, fmt::format("{:.{}f}", mean(drops, value_of), decimals),
        fmt::format("simulated; {:.{}f} in the photos", mean(drapes, value_of), decimals));
  };
  std::string body = warnings_of(calibration.warnings);
  body += block(
      "headlines",
      headline(
          "Bending length",
          fmt::format("{:.1f} mm", 1000 * mean_bending_length(calibration.fabric)),
          fmt::format("90% interval: {:.1f} to {:.1f} mm", 1000 * calibration.bending_length_low,
                      1000 * calibration.bending_length_high)) +
          versus("Drape coefficient", &Drape::coefficient, 3) + versus("Folds", fold_count, 1) +
          headline("Similarity", fmt::format("{:.2f}", calibration.similarity),
                   "of the spectra, from 0 to 1"));
  body += values_section(calibration.fabric, sources) + uncertainty_section(calibration) +
          pairs_section(photos, drops, rig) + spectrum_section(drapes, drops) +
          photos_section(photos, rig);
  return page(calibration.fabric.name,
              fmt::format("Calibrated in {} from {} of a {}",
                          counted(calibration.simulations, "simulation"),
                          counted(count(photos), "photo"), describe(rig)),
              body);
}

}  // namespace muslin
