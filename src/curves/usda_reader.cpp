#include <fmt/core.h>
#include "core/text.hpp"
#include "curves/formats.hpp"
#include "curves/usda_parser.hpp"
#include "geometry/motion.hpp"
#include "geometry/skeleton.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

Affine turn_about(int axis, double degrees) {
  Affine result{.linear = {}};
  for (const Vec3 unit : scaling(1)) {
    result.linear =
        result.linear + outer(rotated(unit, degrees * pi / 180 * scaling(1)[axis]), unit);
  }
  return result;
}

/// USD's matrices have the image of each axis in a row, and a quaternion has its real part first.
Affine operation(const std::string& name, std::span<const float> v) {
  const std::string kind(split(name + ":?:?", ':')[1]);
  const auto row = [&](std::size_t first) { return Vec3{v[first], v[first + 1], v[first + 2]}; };
  if (kind == "transform" && v.size() == 16) {
    return {outer(row(0), {1, 0, 0}) + outer(row(4), {0, 1, 0}) + outer(row(8), {0, 0, 1}),
            row(12)};
  }
  if (kind == "translate" && v.size() == 3) return {.shift = row(0)};
  if (kind == "scale" && v.size() == 3) return {{{{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}}}}};
  if (kind == "orient" && v.size() == 4) {
    return placement({0, 0, 0}, {v[1], v[2], v[3], v[0]}, {1, 1, 1});
  }
  if (!kind.starts_with("rotate") || v.size() + 6 != kind.size() ||
      (v.size() != 1 && v.size() != 3) || kind.find_first_not_of("XYZ", 6) != std::string::npos) {
    throw Error(fmt::format("the transform '{}' cannot be read; apply it before exporting", name));
  }
  Affine result;
  for (const char letter : kind.substr(6)) {
    result = composed(turn_about(letter - 'X', v[v.size() == 3 ? letter - 'X' : 0]), result);
  }
  return result;
}

/// To a world with Y up.
Affine transform_of(std::span<const UsdPrim> path) {
  Affine result = path[0].text("upAxis", "Y") == "Z" ? turn_about(0, -90) : Affine();
  for (const UsdPrim& prim : path) {
    if (!prim.values.contains("xformOpOrder")) continue;
    for (const std::string& name : prim.values.at("xformOpOrder").texts) {
      result = composed(result, operation(name, prim.numbers(name)));
    }
  }
  return result;
}

/// Replaces the last curve, which is a B-spline or a chain of Bezier pieces, by points on it.
void resample(Curves& curves, bool is_bezier) {
  constexpr int steps = 6;
  const int size = curves.sizes.back();
  if (size < 4) return;
  const std::vector<CurvePoint> controls(curves.points.end() - size, curves.points.end());
  curves.points.resize(curves.points.size() - size);
  curves.sizes.back() = 0;
  for (int first = 0; first + 3 < size; first += is_bezier ? 3 : 1) {
    for (int step = first == 0 ? 0 : 1; step <= steps; ++step, ++curves.sizes.back()) {
      const double t = 1.0 * step / steps;
      const double s = 1 - t;
      const std::array weights =
          is_bezier ? std::array{s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t}
                    : std::array{s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6,
                                 (4 - 3 * s * s * (1 + t)) / 6, t * t * t / 6};
      Vec3 sum;
      for (int i = 0; i < 4; ++i) sum += weights[i] * controls[first + i].position();
      curves.points.emplace_back(controls[first + (t < 0.5 ? 1 : 2)]).move_to(sum);
    }
  }
}

void add_curves(std::span<const UsdPrim> path, CurveFile& file) {
  const UsdPrim& prim = path.back();
  const std::span<const float> sizes = prim.numbers("curveVertexCounts");
  const std::span<const float> points = prim.numbers("points");
  const std::array attributes{prim.numbers("widths"), prim.numbers("primvars:st"),
                              prim.numbers("primvars:displayColor")};
  const Affine transform = transform_of(path);
  const auto half_scale = static_cast<float>(norm(transform.linear * Vec3{1, 0, 0}) / 2);
  const std::string basis =
      prim.text("type", "cubic") == "linear"
          ? "linear"
          : prim.text("basis", prim.type == "BasisCurves" ? "bezier" : "bspline");
  file.is_smooth = file.is_smooth && basis == "catmullRom";
  file.has_uvs = !attributes[1].empty();
  file.has_colours = !attributes[2].empty();
  Curves& curves = file[set_named(prim.name)];
  curves.points.reserve(std::max(curves.points.capacity(), points.size() / 3));
  std::size_t index = 0;
  for (std::size_t curve = 0; curve < sizes.size(); ++curve) {
    if (!(sizes[curve] >= 1 &&
          3 * (static_cast<double>(index) + sizes[curve]) <= static_cast<double>(points.size()))) {
      throw Error(fmt::format("the curves of '{}' need more points than it has", prim.name));
    }
    // By point, by curve, or else one for all.
    const auto value = [&](std::size_t attribute, std::size_t part) {
      const std::span<const float> own = attributes[attribute];
      const std::size_t width = attribute + 1;
      if (own.size() < width) return 0.0F;
      if (3 * own.size() == width * points.size()) return own[width * index + part];
      return own[(own.size() == width * sizes.size() ? width * curve : 0) + part];
    };
    curves.sizes.push_back(static_cast<int>(sizes[curve]));
    for (int i = 0; i < curves.sizes.back(); ++i, ++index) {
      curves.points.push_back({.radius = half_scale * value(0, 0),
                               .u = value(1, 0),
                               .v = value(1, 1),
                               .colour = pack({value(2, 0), value(2, 1), value(2, 2)})});
      curves.points.back().move_to(
          transform({points[3 * index], points[3 * index + 1], points[3 * index + 2]}));
    }
    if (basis == "bezier" || basis == "bspline") resample(curves, basis == "bezier");
  }
}

}  // namespace

std::optional<CurveFile> read_usda_curves(const std::filesystem::path& path, int frame) {
  std::optional<CurveFile> file;
  parse_usda(path, frame, [&](std::span<const UsdPrim> prims) {
    if (!prims.back().type.ends_with("Curves") || prims.back().numbers("points").empty()) return;
    if (!file) file.emplace();
    add_curves(prims, *file);
    file->frames = std::max(file->frames, prims.back().values.at("points").samples);
    for (const float unit : prims[0].numbers("metersPerUnit")) file->unit = unit;
    for (const float rate : prims[0].numbers("timeCodesPerSecond")) {
      if (!(rate >= 0.1 && rate <= 1e6)) throw Error("timeCodesPerSecond is not a usable rate");
      file->fps = rate;
    }
  });
  if (!file) throw Error("it holds no curves; a mesh must be .obj, .gltf, .glb, .ply or .stl");
  return file;
}

}  // namespace muslin
