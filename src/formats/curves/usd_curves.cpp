#include "formats/curves/usd_curves.hpp"
#include <fmt/core.h>
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/curves/formats.hpp"
#include "formats/curves/usd_spline.hpp"
#include "formats/curves/usd_transform.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// Counts of what the curves of a prim have, or of what lies before one of them.
struct Tally {
  std::size_t curves = 0;
  std::size_t points = 0;
  std::size_t varying = 0;
  std::size_t knots = 0;
};

/// Values of up to three numbers: for each point, each end of a segment, each curve, or all.
class Primvar {
 public:
  /// The interpolation follows from the number of values, which exporters get right more often.
  Primvar(const UsdPrim& prim, const std::string& name, std::size_t width, const Tally& total)
      : values_(prim.numbers(name)), indices_(prim.numbers(name + ":indices")), width_(width) {
    const std::size_t rows = values_.size() / width;
    const auto is_a_row = [&](float index) {
      return index >= 0 && static_cast<double>(index) < static_cast<double>(rows);
    };
    if (rows == 0) return;
    if (!std::ranges::all_of(indices_, is_a_row)) {
      throw Error(name + " has an index without a value");
    }
    const std::size_t size = indices_.empty() ? rows : indices_.size();
    if (size == total.points) {
      kind_ = Kind::vertex;
    } else if (size == total.curves) {
      kind_ = Kind::uniform;
    } else if (size == total.varying) {
      kind_ = Kind::varying;
    } else if (size == 1) {
      kind_ = Kind::constant;
    } else {
      throw Error(fmt::format(
          "{} has {} values, but there are {} curves, {} ends of segments and {} points", name,
          size, total.curves, total.varying, total.points));
    }
  }

  [[nodiscard]] bool exists() const { return kind_ != Kind::absent; }

  /// On the curve after those `before`, which has that many varying values, in as many stretches.
  [[nodiscard]] Vec3 at(const UsdSpline::Sample& sample, const Tally& before, int varying,
                        int stretches) const {
    if (kind_ == Kind::absent) return {};
    if (kind_ == Kind::constant || kind_ == Kind::uniform) {
      return row(kind_ == Kind::uniform ? before.curves : 0);
    }
    if (kind_ == Kind::varying) {
      const double place = sample.progress * stretches;
      const int first = static_cast<int>(place);
      return lerp(row(before.varying + first % varying),
                  row(before.varying + (first + 1) % varying), place - first);
    }
    Vec3 sum;
    for (const auto& [point, weight] : sample.weights) sum += weight * row(before.points + point);
    return sum;
  }

 private:
  enum class Kind { absent, constant, uniform, varying, vertex };

  [[nodiscard]] Vec3 row(std::size_t index) const {
    const float* own =
        &values_[width_ * (indices_.empty() ? index : static_cast<std::size_t>(indices_[index]))];
    return {own[0], width_ > 1 ? own[1] : 0, width_ > 2 ? own[2] : 0};
  }

  std::span<const float> values_;
  std::span<const float> indices_;
  std::size_t width_;
  Kind kind_ = Kind::absent;
};

class CurvesPrim {
 public:
  explicit CurvesPrim(std::span<const UsdPrim> path)
      : prim_(path.back()),
        sizes_(prim_.numbers("curveVertexCounts")),
        kind_(kind_of(prim_)),
        total_(tally()),
        points_(prim_, "points", 3, total_),
        widths_(prim_, prim_.numbers("primvars:widths").empty() ? "widths" : "primvars:widths", 1,
                total_),
        uvs_(prim_, "primvars:st", 2, total_),
        colours_(coloured_prim(path), "primvars:displayColor", 3, total_),
        transform_(world_from_prim(path)),
        half_scale_(norm(transform_.linear * Vec3{1, 0, 0}) / 2) {}

  void add_to(CurveFile& file) const {
    const bool is_own_kind =
        kind_.basis == UsdSpline::Basis::catmull_rom && kind_.wrap == UsdSpline::Wrap::pinned;
    file.is_smooth = file.is_smooth && is_own_kind;
    file.has_uvs = file.has_uvs || uvs_.exists();
    file.has_colours = file.has_colours || colours_.exists();
    Curves& curves = file[set_named(prim_.name)];
    if (curves.points.empty()) curves.points.reserve(total_.points);
    for (Tally before; before.curves < sizes_.size(); advance(before)) {
      const int size = static_cast<int>(sizes_[before.curves]);
      const UsdSpline spline = spline_after(before);
      const int varying = spline.varying_size(size);
      const std::size_t first = curves.points.size();
      const auto add = [&](const UsdSpline::Sample& sample) {
        curves.points.push_back(point_at(sample, before, varying));
      };
      UsdSpline::Sample control{{{0, 1}}};
      for (int i = 0; is_own_kind && size > 1 && i < size; ++i) {
        control.weights[0].first = i;
        control.progress = 1.0 * i / (size - 1);
        add(control);
      }
      if (!is_own_kind) std::ranges::for_each(weighted(spline.samples(size), before), add);
      if (curves.points.size() > first) {
        curves.sizes.push_back(static_cast<int>(curves.points.size() - first));
      }
    }
  }

 private:
  static UsdSpline kind_of(const UsdPrim& prim) {
    if (prim.type == "NurbsCurves") return {UsdSpline::Basis::nurbs};
    const auto choice = [&](const std::string& key, std::initializer_list<std::string_view> words) {
      return choose(key, prim.text(key, std::string(*words.begin())), std::span(words));
    };
    const int basis = choice("type", {"cubic", "linear"}) == 1
                          ? 0
                          : 1 + choice("basis", {"bezier", "bspline", "catmullrom"});
    return {static_cast<UsdSpline::Basis>(basis),
            static_cast<UsdSpline::Wrap>(choice("wrap", {"nonperiodic", "periodic", "pinned"}))};
  }

  /// A prim without colours inherits a constant one.
  static const UsdPrim& coloured_prim(std::span<const UsdPrim> path) {
    const auto colours = [](const UsdPrim& prim) {
      return prim.numbers("primvars:displayColor").size() / 3;
    };
    if (colours(path.back()) > 0) return path.back();
    const auto found = std::find_if(path.rbegin(), path.rend(),
                                    [&](const UsdPrim& prim) { return colours(prim) == 1; });
    return found == path.rend() ? path.back() : *found;
  }

  [[nodiscard]] UsdSpline spline_after(const Tally& before) const {
    UsdSpline spline = kind_;
    if (spline.basis != UsdSpline::Basis::nurbs) return spline;
    constexpr int highest_order = 16;
    const std::span<const float> orders = prim_.numbers("order");
    const std::span<const float> knots = prim_.numbers("knots");
    if (before.curves >= orders.size() ||
        !(orders[before.curves] >= 2 && orders[before.curves] <= highest_order)) {
      throw Error(fmt::format("each curve needs an order from 2 to {}", highest_order));
    }
    spline.order = static_cast<int>(orders[before.curves]);
    const std::size_t size = static_cast<std::size_t>(sizes_[before.curves]) + spline.order;
    if (before.knots + size > knots.size()) throw Error("its curves need more knots than it has");
    spline.knots = knots.subspan(before.knots, size);
    return spline;
  }

  void advance(Tally& tally) const {
    const UsdSpline spline = spline_after(tally);
    const int size = static_cast<int>(sizes_[tally.curves]);
    tally = {tally.curves + 1, tally.points + size, tally.varying + spline.varying_size(size),
             tally.knots + spline.knots.size()};
  }

  [[nodiscard]] Tally tally() const {
    const std::size_t points = prim_.numbers("points").size() / 3;
    if (sizes_.empty()) throw Error("it has points, but no curveVertexCounts");
    Tally total;
    for (const double size : sizes_) {
      if (!(size >= 1 && static_cast<double>(total.points) + size <= static_cast<double>(points))) {
        throw Error("its curves need more points than it has");
      }
      advance(total);
    }
    total.points = points;
    return total;
  }

  /// With the weights of rational NURBS.
  [[nodiscard]] std::vector<UsdSpline::Sample> weighted(std::vector<UsdSpline::Sample> samples,
                                                        const Tally& before) const {
    const std::span<const float> weights = prim_.numbers("pointWeights");
    if (weights.size() != total_.points) return samples;
    for (UsdSpline::Sample& sample : samples) {
      double sum = 0;
      for (auto& [point, weight] : sample.weights) sum += weight *= weights[before.points + point];
      for (auto& [point, weight] : sample.weights) weight /= sum;
    }
    return samples;
  }

  [[nodiscard]] CurvePoint point_at(const UsdSpline::Sample& sample, const Tally& before,
                                    int varying) const {
    const int stretches = kind_.wrap == UsdSpline::Wrap::periodic ? varying : varying - 1;
    const auto value = [&](const Primvar& primvar) {
      return primvar.at(sample, before, varying, stretches);
    };
    const auto narrow = [](double number) { return static_cast<float>(number); };
    const Vec3 uv = value(uvs_);
    const Vec3 colour =
        colours_.exists() ? value(colours_) : Vec3{0.5, 0.5, 0.5};  // Beside coloured prims.
    const double width = value(widths_).x;  // A spline may overshoot between its widths.
    CurvePoint point{
        .radius = narrow(half_scale_ * (sample.weights.size() > 2 ? std::max(width, 0.0) : width)),
        .u = narrow(uv.x),
        .v = narrow(uv.y),
        .colour = pack({narrow(colour.x), narrow(colour.y), narrow(colour.z)})};
    point.move_to(transform_(value(points_)));
    return point;
  }

  const UsdPrim& prim_;
  std::span<const float> sizes_;
  UsdSpline kind_;
  Tally total_;
  Primvar points_;
  Primvar widths_;
  Primvar uvs_;
  Primvar colours_;
  Affine transform_;
  double half_scale_;
};

}  // namespace

void add_usd_curves(std::span<const UsdPrim> path, CurveFile& file) {
  with_place(fmt::format("'{}'", path.back().name), [&] { CurvesPrim(path).add_to(file); });
}

}  // namespace muslin
