#include "formats/curves/usd_transform.hpp"
#include <fmt/core.h>
#include "base/text.hpp"
#include "geometry/motion.hpp"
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
  if (v.size() == 1 && (kind.starts_with("translate") || kind.starts_with("scale")) &&
      kind.back() >= 'X' && kind.back() <= 'Z') {
    const Vec3 axis = scaling(1)[kind.back() - 'X'];
    return kind[0] == 't' ? Affine{.shift = v[0] * axis}
                          : Affine{scaling(1) + (v[0] - 1) * outer(axis, axis)};
  }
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

Affine inverse_of(const Affine& map) {
  const auto [a, b, c] = std::array{map.linear[0], map.linear[1], map.linear[2]};
  const Mat3 linear = 1 / dot(a, cross(b, c)) *
                      (outer(cross(b, c), {1, 0, 0}) + outer(cross(c, a), {0, 1, 0}) +
                       outer(cross(a, b), {0, 0, 1}));
  return {linear, -1 * (linear * map.shift)};
}

}  // namespace

Affine world_from_prim(std::span<const UsdPrim> path) {
  constexpr std::string_view inverts = "!invert!";
  const Affine upright = path[0].text("upAxis", "Y") == "Z" ? turn_about(0, -90) : Affine();
  Affine result = upright;
  for (const UsdPrim& prim : path) {
    if (!prim.values.contains("xformOpOrder")) continue;
    for (const std::string& entry : prim.values.at("xformOpOrder").texts) {
      if (entry == "!resetXformStack!") result = upright;
      const std::string name = entry.substr(entry.starts_with(inverts) ? inverts.size() : 0);
      if (prim.numbers(name).empty()) continue;  // USD passes over an operation without a value.
      const Affine own = operation(name, prim.numbers(name));
      result = composed(result, name == entry ? own : inverse_of(own));
    }
  }
  return result;
}

}  // namespace muslin
