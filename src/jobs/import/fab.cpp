#include "jobs/import/fab.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/statistics.hpp"
#include "fabric/curve_fit.hpp"
#include "fabric/quantities.hpp"
#include "lab/instruments/bias_fit.hpp"
#include "lab/instruments/kes_tests.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// Clamps that go out and back several times.
struct FabTest {
  explicit FabTest(const JsonValue& test)
      : width(test["width"].quantity("cm", quantities::clamped_side)),
        length(test["length"].quantity("cm", quantities::clamped_side)) {
    for (const JsonValue& samples : test["samplesTree"].elements()) {
      const std::vector<JsonValue> numbers = samples.elements();
      if (numbers.empty() || numbers.size() % 2 != 0) samples.fail("expected pairs of numbers");
      std::vector<Vec2>& leg = legs.emplace_back();
      for (std::size_t i = 0; i < numbers.size(); i += 2) {
        leg.push_back({numbers[i].quantity("cm", distance) / length - 1,
                       numbers[i + 1].quantity("gf", force) / width});
      }
    }
    if (legs.empty()) test["samplesTree"].fail("it has no samples");
  }

  static constexpr Quantity distance{"a distance between clamps", "m", "cm", 0, 1};
  static constexpr Quantity force{"a force", "N", "gf", -1e3, 1e3};

  double width;
  double length;
  std::vector<std::vector<Vec2>> legs;  // Extension, and force per width.
};

/// Means of runs of points, and the last.
void add_thinned(std::span<const Vec2> points, std::vector<Vec2>& curve) {
  constexpr int most_points = 50;
  const int run = 1 + count(points) / most_points;
  for (; count(points) > run; points = points.subspan(run)) {
    curve.push_back({mean(points.first(run), &Vec2::x), mean(points.first(run), &Vec2::y)});
  }
  if (!points.empty()) curve.push_back(points.back());
}

/// The way out where it is new, up to its peak, and the last way back. The load cell is zeroed on
/// the slack strip.
std::vector<Vec2> stretch_curve(const JsonValue& json) {
  const FabTest test(json);
  std::vector<Vec2> slack;
  std::ranges::copy_if(test.legs[0], std::back_inserter(slack), [](Vec2 own) { return own.x < 0; });
  const Vec2 zero{0, slack.empty() ? 0 : mean(slack, &Vec2::y)};
  std::vector<Vec2> out;
  std::vector<Vec2> back;
  for (const std::vector<Vec2>& leg : test.legs) {
    const bool returns = leg.back().x < leg.front().x;
    if (returns) back.clear();
    for (const Vec2 point : leg) {
      if (returns && point.x > 0) back.push_back(point - zero);
      if (!returns && point.x > (out.empty() ? 0 : out.back().x)) out.push_back(point - zero);
    }
  }
  if (!out.empty()) out.erase(std::ranges::max_element(out, {}, &Vec2::y) + 1, out.end());
  std::erase_if(back, [&](Vec2 point) { return out.empty() || point.x > out.back().x; });
  std::vector<Vec2> curve{{}};
  add_thinned(out, curve);
  add_thinned(back, curve);
  try {
    static_cast<void>(fit_curve(mode::warp_stretch, curve));
  } catch (const Error& error) {
    json.fail(error.what());
  }
  return curve;
}

/// A clamped strip that is shortened by a share s pushes with 4 pi^2 B (1 + s / 2 + ...) / L^2. The
/// mean of the loops up and down cancels gravity and curl; that of out and back cancels friction.
std::optional<double> loop_rigidity(const JsonValue& direction) {
  std::vector<double> rigidities;
  for (const char* name : {"D1", "U1"}) {
    const FabTest test(direction[name]);
    for (const std::vector<Vec2>& leg : test.legs) {
      for (const auto [extension, force] : leg) {
        const double buckling = 1 - extension / 2 + 9 * square(extension) / 32;
        rigidities.push_back(-force * square(test.length / (2 * pi)) / buckling);
      }
    }
  }
  const double rigidity = mean(rigidities, std::identity());
  return rigidity > quantities::rigidity.lowest ? std::optional(rigidity) : std::nullopt;
}

void read_bending(const JsonValue& root, Imported& imported) {
  const JsonValue raw = root["raw_data"];
  for (const int mode : {mode::warp_bending, mode::weft_bending}) {
    JsonValue stated = root["custom"]["browzwear"]["bend"][is_warp(mode) ? "length" : "width"];
    if (!stated) {
      stated = raw["legacyPhysics"][is_warp(mode) ? "BendRigidityWarp" : "BendRigidityWeft"];
    }
    double& rigidity = stiffness_of(imported.fabric, mode);
    if (stated) {
      rigidity = stated.quantity("dyn*cm", quantities::rigidity);
    } else if (raw) {
      rigidity = loop_rigidity(raw[is_warp(mode) ? "L" : "W"]).value_or(0);
    }
    if (rigidity == 0) continue;
    imported.notes.push_back(
        fmt::format("{} is {}.", mode_keys[mode],
                    stated ? "the analyser's own figure" : "from the 2 cm loops"));
  }
}

void read_curves(const JsonValue& raw, Imported& imported, std::vector<std::string>& warnings) {
  LabRecord& record = imported.record;
  record.curves[mode::warp_stretch] = stretch_curve(raw["L"]["S2"]);
  record.curves[mode::weft_stretch] = stretch_curve(raw["W"]["S2"]);
  const FabTest bias(raw["B"]["S2"]);
  BiasFit fit =
      fit_shear_to_bias(imported.fabric, record,
                        {.direction = Direction::bias, .width = bias.width, .length = bias.length},
                        stretch_curve(raw["B"]["S2"]));
  record.curves[mode::shear] = std::move(fit.shear_curve);
  imported.notes.emplace_back("The tensile curves are the 8 cm stretch tests.");
  imported.notes.push_back(fmt::format(
      "The shear curve is fitted: it gives the 8 cm bias test within {:.0f}% of its peak force.",
      std::ceil(100 * fit.worst_miss)));
  if (constexpr double good_enough = 0.1; fit.worst_miss > good_enough) {
    warnings.push_back(
        fmt::format("the best shear curve misses the bias test by {:.0f}% of its peak force",
                    100 * fit.worst_miss));
  }
}

}  // namespace

Imported read_fab(const JsonValue& root, Fabric fabric, std::vector<std::string>& warnings) {
  const JsonValue raw = root["raw_data"];
  const JsonValue stated = root["custom"]["browzwear"];
  if (!raw && !stated) root.fail("it has neither raw_data nor custom.browzwear, so no physics");
  if (fabric.name.empty()) fabric.name = stated["name"].text();
  if (fabric.weight == 0) {
    fabric.weight = (raw ? raw["M"] : stated["mass"]).quantity("g/m2", quantities::weight);
  }
  const JsonValue thickness =
      stated["thickness"] ? stated["thickness"] : raw["legacyPhysics"]["Thickness"];
  if (!fabric.thickness && thickness && thickness.number() > 0) {
    fabric.thickness = thickness.quantity("mm", quantities::thickness);
  }
  if (stated["friction"]) fabric.friction = stated["friction"].quantity("", quantities::friction);

  Imported imported{.fabric = std::move(fabric)};
  read_bending(root, imported);
  if (raw) {
    read_curves(raw, imported, warnings);
    return imported;
  }
  imported.fabric.stretch = {
      .warp = stated["stretch"]["length"].quantity("N/m", quantities::stretch),
      .weft = stated["stretch"]["width"].quantity("N/m", quantities::stretch),
      .shear = stated["shear"].quantity("N/m", quantities::shear)};
  warnings.emplace_back("the record has no raw curves, so the fabric is linear");
  return imported;
}

}  // namespace muslin
