#include "yarn/fibres.hpp"
#include "base/random.hpp"

namespace muslin {
namespace {

using Fibre = std::array<Knot, fibre_points>;

Vec3 any_direction(Random& random) {
  const double height = random.uniform(-1, 1);
  const Vec2 around = std::sqrt(1 - square(height)) * direction_at(random.uniform(0, 2 * pi));
  return {around.x, around.y, height};
}

/// A fibre's path, of unit length from the origin. Its curvature takes a random walk, so it curls
/// and has no kinks.
std::array<Vec3, fibre_points> scraggly_line(Vec3 heading, double scraggle, Random& random) {
  std::array<Vec3, fibre_points> line;
  Vec3 curl = any_direction(random);
  for (int i = 1; i < fibre_points; ++i) {
    line[i] = line[i - 1] + heading / (fibre_points - 1);
    curl = 0.6 * curl + 0.7 * any_direction(random);
    heading = normalized(heading + scraggle * cross(curl, heading));
  }
  return line;
}

/// At an angle to an axis, on the side that `around` gives.
Vec3 leaning(Vec3 axis, double angle, double around) {
  const auto [first, second] = perpendiculars(axis);
  return std::cos(angle) * axis +
         std::sin(angle) * (std::cos(around) * first + std::sin(around) * second);
}

float tapered(double radius, int point) {
  return static_cast<float>(point + 1 == fibre_points ? radius / 2 : radius);
}

}  // namespace

void grow_fray(const FrayLook& look, const Knot& end, Vec2 onward, double growth, std::uint64_t key,
               const KnotSink& sink) {
  Random random(key);
  if (random.uniform() >= look.probability) return;
  const Vec3 thread{onward.x, onward.y, 0};
  const double tilt = look.angle * random.uniform(0.5, 1.5);
  const Vec3 axis = leaning(thread, tilt, random.uniform(0, 2 * pi));
  const auto [side, up] = perpendiculars(axis);
  const double tuft_length =
      growth * look.length.value_or(14 * end.radius) * random.uniform(0.6, 1.4);
  const double radius = look.width.value_or(0.3 * end.radius) / 2;
  for (int number = 0; number < look.fibres; ++number) {
    const double around = random.uniform(0, 2 * pi);
    const double outward = std::sqrt(random.uniform());
    const double length = tuft_length * random.uniform(0.5, 1.2);
    const auto line = scraggly_line(axis, look.scraggle, random);
    Fibre fibre;
    for (int i = 0; i < fibre_points; ++i) {
      const double share = 1.0 * i / (fibre_points - 1);
      const double distance =
          outward * (0.75 * end.radius + std::sin(look.spread) * length * square(share));
      const Vec2 offset = distance * direction_at(around + look.twist * share);
      fibre[i] = end;
      fibre[i].move_to(end.flat() - end.radius * thread + (length + end.radius) * line[i] +
                       offset.x * side + offset.y * up);
      fibre[i].radius = tapered(radius, i);
    }
    sink(fibre);
  }
}

void grow_fuzz(const FuzzLook& look, const Knot& root, bool on_face, std::uint64_t key,
               const KnotSink& sink) {
  Random random(key);
  const double around =
      look.rotation ? *look.rotation + random.uniform(-0.3, 0.3) : random.uniform(0, 2 * pi);
  const double tilt = std::min(look.inclination * random.uniform(0.6, 1.4), pi / 2);
  const double length = look.length * 3 * std::pow(random.uniform(0.2, 1), 2.5);  // Few are long.
  const Vec2 flat = std::sin(tilt) * direction_at(around);
  const auto line = scraggly_line({flat.x, flat.y, std::cos(tilt)}, look.scraggle, random);
  const Vec3 start = root.flat() + 0.5 * root.radius * any_direction(random);
  Fibre fibre;
  for (int i = 0; i < fibre_points; ++i) {
    const Vec3 offset = length * line[i];
    const double rise =
        std::abs(offset.z) + (i > 0 ? root.radius : 0);  // It rebounds from the cloth.
    fibre[i] = root;
    fibre[i].move_to(start + Vec3{offset.x, offset.y, on_face ? rise : -rise});
    fibre[i].radius = tapered(look.width / 2, i);
  }
  sink(fibre);
}

}  // namespace muslin
