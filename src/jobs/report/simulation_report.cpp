#include "jobs/report/simulation_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/describe.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "jobs/report/chart.hpp"
#include "jobs/report/html.hpp"
#include "jobs/report/still_figure.hpp"
#include "jobs/report/viewpoints.hpp"

namespace muslin {
namespace {

using Inspections = std::span<const Inspection>;

/// The first in which the measure is highest.
int worst_frame(Inspections frames, const auto& measure) {
  return static_cast<int>(std::ranges::max_element(frames, {}, measure) - frames.begin());
}

int excused_crossings(const Inspection& frame) {
  return frame.crossings() - frame.stray_crossings();
}

std::string as_percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string run_headlines(Inspections frames) {
  const auto tally = [&](std::string_view label, const auto& measure) {
    const int worst = worst_frame(frames, measure);
    const int most = measure(frames[worst]);
    const auto affected = std::ranges::count_if(frames, measure);
    return headline(label, fmt::format("{} of {}", affected, count(frames)),
                    most > 0 ? fmt::format("at most {}, in frame {}", most, worst) : "none");
  };
  const int remaining = frames.back().stray_crossings();
  const int tightest = worst_frame(frames, &Inspection::strain);
  return block("headlines",
               headline("Stray crossings at the end", std::to_string(remaining),
                        remaining > 0 ? "so the run failed" : "none remains") +
                   tally("Frames with stray crossings", std::mem_fn(&Inspection::stray_crossings)) +
                   tally("Frames with other crossings", excused_crossings) +
                   headline("Largest strain", as_percent(frames[tightest].strain),
                            fmt::format("in frame {}, whose mean is {}", tightest,
                                        as_percent(frames[tightest].mean_strain))));
}

struct Series {
  std::string_view kind;  // Its class in the page's style.
  std::function<double(const Inspection&)> value;
};

/// The axis reaches at least `least_top`, so that noise does not look like an event.
std::string frames_chart(std::string_view title, Inspections frames, double least_top,
                         std::initializer_list<Series> curves) {
  constexpr int width = 1000;
  double top = least_top;
  for (const Series& series : curves) {
    top = std::max(top, 1.05 * series.value(frames[worst_frame(frames, series.value)]));
  }
  const int last = std::max(count(frames) - 1, 1);
  const Chart chart({.low = {0, 0}, .high = {1.0 * last, top}}, width, 190);
  // A long run is drawn by the highest frame of each pixel's stretch, so no peak is lost.
  const int stride = 1 + last / width;
  std::string lines;
  for (const Series& series : curves) {
    std::vector<Vec2> points;
    for (int first = 0; first < count(frames); first += stride) {
      const Inspections some = frames.subspan(first, std::min(stride, count(frames) - first));
      const int frame = first + worst_frame(some, series.value);
      points.push_back(chart.place({1.0 * frame, series.value(frames[frame])}));
    }
    if (points.size() == 1) points.push_back(points[0] + Vec2{4, 0});
    lines +=
        fmt::format(R"(<polyline class="{} curve" {}/>)", series.kind, points_attribute(points));
  }
  return chart.svg(title, std::max(tick_spacing(last, 12), 1.0), "", lines);
}

std::string curve_sections(Inspections frames) {
  const auto largest = [](const Inspection& frame) { return 100 * frame.strain; };
  const auto average = [](const Inspection& frame) { return 100 * frame.mean_strain; };
  return section("Crossings",
                 "A crossing is an edge that passes through a triangle. Of <b class=\"real\">all "
                 "crossings</b>, the <b class=\"stray\">stray ones</b> are faults. The others lie "
                 "in a pinch, where the colliders leave no room, or in a cloth whose self-contact "
                 "is off.",
                 frames_chart(
                     "Crossings by frame", frames, 4,
                     {{"real", &Inspection::crossings}, {"stray", &Inspection::stray_crossings}})) +
         section(
             "Strain", "How much longer or shorter the mesh's edges are than at rest.",
             frames_chart("Largest strain by frame, %", frames, 1, {{"simulated", largest}}) +
                 frames_chart("Mean strain by frame, %", frames, 0.1, {{"simulated", average}}));
}

/// A frame that is worth a look.
struct Exhibit {
  std::string_view reason;
  int frame = 0;
  std::optional<Vec3> crossing;  // The place to look at; without one, that of the largest strain.
};

std::optional<Vec3> worst_place(const std::vector<Finding>& findings) {
  if (findings.empty()) return std::nullopt;
  return std::ranges::max_element(findings, {}, &Finding::amount)->places[0];
}

std::vector<Exhibit> exhibits_of(Inspections frames) {
  std::vector<Exhibit> exhibits;
  const int stray = worst_frame(frames, &Inspection::stray_crossings);
  if (const auto place = worst_place(frames[stray].stray)) {
    exhibits.push_back({"the most stray crossings", stray, place});
  }
  const int other = worst_frame(frames, excused_crossings);
  if (const auto pinch = worst_place(frames[other].pinched)) {
    exhibits.push_back({"the most crossings in pinches", other, pinch});
  } else if (const auto place = worst_place(frames[other].permitted)) {
    exhibits.push_back({"the most crossings without self-contact", other, place});
  }
  exhibits.push_back({"the largest strain", worst_frame(frames, &Inspection::strain)});
  const Exhibit last{"the last", count(frames) - 1, worst_place(frames.back().stray)};
  const auto shows_last = [&](const Exhibit& own) {
    return own.frame == last.frame && own.crossing == last.crossing;
  };
  if (std::ranges::none_of(exhibits, shows_last)) exhibits.push_back(last);
  return exhibits;
}

std::string exhibit_row(const Exhibit& exhibit, const Still& full, const Inspection& inspection,
                        Colouring by_strain) {
  const Vec3 place = exhibit.crossing.value_or(
      full.mesh.positions[std::ranges::max_element(full.strains) - full.strains.begin()]);
  // Cloth that lies inside a collider, or under a plate, shows from no side.
  constexpr double least_share_in_sight = 0.1;
  const Still bare = full.without_colliders();
  const Viewpoints on_full = viewpoints_on(full, place);
  const Viewpoints on_bare = viewpoints_on(bare, place);
  const bool is_hidden = on_full.cloth_in_sight < least_share_in_sight * on_bare.cloth_in_sight;
  const Still& still = is_hidden ? bare : full;
  const Viewpoint& whole = (is_hidden ? on_bare : on_full).whole;
  const Viewpoint& close = (is_hidden ? on_bare : on_full).close;
  const std::string tally =
      inspection.crossings() == 0
          ? "No crossings"
          : fmt::format("{}, {} stray", counted(inspection.crossings(), "crossing"),
                        inspection.stray_crossings());
  const auto figure = [](std::string_view picture, std::string_view caption) {
    return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", picture, caption);
  };
  const std::string note =
      is_hidden ? "<p class=\"quiet\">The colliders hide this place, so they are not drawn.</p>\n"
                : "";
  return note +
         block("stills",
               figure(still_figure(still, whole, {}, close), tally) +
                   figure(still_figure(still, close, exhibit.crossing ? Colouring() : by_strain),
                          fmt::format("{} across, around {}", format_quantity(close.width, "cm", 3),
                                      describe(place))) +
                   figure(still_figure(still, whole, by_strain, close),
                          fmt::format("Strain: {} at most, and a mean of {}",
                                      as_percent(inspection.strain),
                                      as_percent(inspection.mean_strain))));
}

std::string worst_frames_section(const ReportedRun& run) {
  const std::vector<Exhibit> exhibits = exhibits_of(run.inspections);
  std::vector<std::optional<Still>> stills;
  // One scale serves all pictures. A few extreme edges must not leave the rest of the cloth pale.
  double high_strain = 0.01;
  for (const Exhibit& exhibit : exhibits) {
    const std::optional<Still>& still = stills.emplace_back(run.still(exhibit.frame));
    if (still) high_strain = std::max(high_strain, quantile(still->strains, 0.98));
  }
  const double full_strain = tick_spacing(high_strain, 1);
  std::string rows = still_legend(run.cloths, full_strain);
  for (int i = 0; i < count(exhibits); ++i) {
    const Exhibit& exhibit = exhibits[i];
    const std::optional<Still>& still = stills[i];
    rows += fmt::format("<h3>Frame {}: {}</h3>\n", exhibit.frame, exhibit.reason);
    rows += still ? exhibit_row(exhibit, *still, run.inspections[exhibit.frame], {full_strain})
                  : "<p>This frame has changed since it was written, and cannot be drawn.</p>\n";
  }
  return section("The worst frames",
                 "Each is seen from the side that shows its worst place. The square is enlarged in "
                 "the middle. Faint dots lie behind what is drawn.",
                 rows);
}

}  // namespace

std::string simulation_report(const ReportedRun& run) {
  return page(run.title, run.subtitle,
              run_headlines(run.inspections) + warnings_of(run.warnings) +
                  curve_sections(run.inspections) + worst_frames_section(run));
}

}  // namespace muslin
