#include <fmt/core.h>
#include <algorithm>
#include "base/limits.hpp"
#include "formats/curves/formats.hpp"
#include "formats/curves/usd_curves.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

using TimeSpan = std::pair<double, double>;  // Of time codes.

/// How a stage's time codes become frames.
struct Timeline {
  explicit Timeline(const UsdPrim& stage)
      : start(stage.number("startTimeCode")), end(stage.number("endTimeCode")) {
    constexpr double usual_rate = 24;  // USD's, where a stage states neither.
    const std::optional<double> codes = stage.number("timeCodesPerSecond");
    fps = stage.number("framesPerSecond").value_or(codes.value_or(usual_rate));
    const auto is_usable = [](double rate) { return rate >= 0.1 && rate <= 1e9; };
    if (!is_usable(fps) || !is_usable(codes.value_or(fps))) {
      throw Error("timeCodesPerSecond or framesPerSecond is not a usable rate");
    }
    codes_in_frame = codes.value_or(fps) / fps;
    if (start && end && !(*end > *start)) start = end = std::nullopt;  // As tools leave them unset.
  }

  std::optional<double> start;
  std::optional<double> end;
  double fps = 0;
  double codes_in_frame = 1;
};

/// Whether it and its ancestors are part of a final picture at some time.
bool is_rendered(std::span<const UsdPrim> prims) {
  std::string purpose = "default";
  for (const UsdPrim& prim : prims.subspan(1)) {
    const std::string active = prim.text("active", prim.number("active") == 0 ? "false" : "true");
    if (prim.specifier != "def" || active == "false") return false;
    purpose = prim.text("purpose", purpose);
  }
  return purpose != "guide" && purpose != "proxy";
}

bool is_visible(std::span<const UsdPrim> prims) {
  return std::ranges::none_of(
      prims, [](const UsdPrim& prim) { return prim.text("visibility", "") == "invisible"; });
}

/// What of this prim could hold curves and is not read; empty if nothing.
std::string unread_part(const UsdPrim& prim) {
  if (prim.type == "HermiteCurves" || prim.type == "PointInstancer") return prim.type;
  if (!prim.type.empty() && prim.type != "Xform" && prim.type != "Scope" &&
      !prim.type.ends_with("Curves")) {
    return {};
  }
  for (const char* arc :
       {"subLayers", "references", "payload", "inherits", "specializes", "variantSet"}) {
    if (prim.values.contains(arc)) return arc;
  }
  return {};
}

class StageReader {
 public:
  /// `first_sample` is the first frame's time code, if the stage does not state one.
  StageReader(const std::filesystem::path& path, int frame, double first_sample) {
    const auto time_of = [&](const UsdPrim& stage) {
      timeline.emplace(stage);
      file.unit = stage.number("metersPerUnit");
      note_unread(stage);
      return timeline->start.value_or(first_sample) + frame * timeline->codes_in_frame;
    };
    parse_usda(path, time_of, [&](std::span<const UsdPrim> prims) { visit(prims); });
  }

  CurveFile file{.usual_unit = 0.01};  // USD's is the centimetre.
  bool has_curves = false;
  std::optional<Timeline> timeline;
  std::optional<TimeSpan> motion;  // Of all that the curves depend on.

 private:
  void note_unread(const UsdPrim& prim) {
    const std::string part = unread_part(prim);
    if (part.empty() || !file.warnings.empty()) return;
    file.warnings.push_back(fmt::format(
        "{} has {}, which Muslin does not read; flatten the stage with usdcat, without instances",
        prim.name.empty() ? "the stage" : "'" + prim.name + "'", part));
  }

  void visit(std::span<const UsdPrim> prims) {
    const UsdPrim& prim = prims.back();
    if (!is_rendered(prims)) return;
    note_unread(prim);
    if ((prim.type != "BasisCurves" && prim.type != "NurbsCurves") ||
        std::ranges::count(prims, "PointInstancer", &UsdPrim::type) > 0) {
      return;
    }
    for (const UsdPrim& own : prims) {
      for (const auto& [name, span] : own.spans) {
        motion = {std::min(span.first, motion.value_or(span).first),
                  std::max(span.second, motion.value_or(span).second)};
      }
    }
    const bool is_shown = is_visible(prims) && !prim.numbers("points").empty();
    if (is_shown) add_usd_curves(prims, file);
    has_curves = has_curves || is_shown || motion;
  }
};

}  // namespace

std::optional<CurveFile> read_usda_curves(const std::filesystem::path& path, int frame) {
  // Before the first sample of all, each attribute holds its first, as it does in frame 0.
  std::optional<StageReader> stage(std::in_place, path, frame, -HUGE_VAL);
  if (!stage->has_curves) {
    const std::vector<std::string>& warnings = stage->file.warnings;
    throw Error(
        "it holds no curves that are shown; " +
        (warnings.empty() ? "a mesh must be .obj, .gltf, .glb, .ply or .stl" : warnings[0]));
  }
  if (!stage->motion) return std::move(stage->file);
  const Timeline timeline = *stage->timeline;
  const double start = timeline.start.value_or(stage->motion->first);
  const double frames =
      std::floor((timeline.end.value_or(stage->motion->second) - start) / timeline.codes_in_frame +
                 1e-6) +
      1;
  check_limit(frames, limits::frames);
  if (frame > 0 && !timeline.start) stage.emplace(path, frame, start);
  stage->file.frames = static_cast<int>(std::max(frames, 1.0));
  stage->file.fps = timeline.fps;
  return std::move(stage->file);
}

}  // namespace muslin
