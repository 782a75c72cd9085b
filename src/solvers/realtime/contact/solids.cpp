#include "solvers/realtime/contact/solids.hpp"

#include "geometry/motion.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr double allowed_stretch = 1.1;
constexpr double most_lift = 1.5;  // Gaps, by which vertices may stand off so that triangles clear.

/// Of the smallest circle that holds it.
double radius_of(const std::array<Vec3, 3>& corners) {
  std::array<double, 3> sides{};
  for (int i = 0; i < 3; ++i) sides[i] = norm(corners[next(i)] - corners[i]);
  std::ranges::sort(sides);
  const auto [a, b, c] = sides;
  return a * a + b * b <= c * c ? c / 2 : a * b * c / (4 * norm(area_vector(corners)));
}

Capsule as_capsule(const Primitive& round) {
  const auto* sphere = std::get_if<Sphere>(&round);
  return sphere != nullptr ? Capsule{sphere->center, sphere->center, sphere->radius}
                           : std::get<Capsule>(round);
}

Clearances clearances_of(const Surfaces& surfaces) {
  const std::vector<float> zeros(surfaces.cloth_points + batch_size);
  Clearances clearances{zeros, zeros, zeros, zeros};
  const Mesh& mesh = surfaces.mesh;
  for (const Triangle& triangle : std::span(mesh.triangles).first(surfaces.cloth_triangles)) {
    const float span = square(allowed_stretch * radius_of(gather(mesh.positions, triangle))) / 2;
    for (const int corner : triangle) {
      clearances.gaps[corner] = surfaces.materials[corner].gap;
      clearances.bare_shares[corner] = surfaces.materials[corner].bare_share;
      clearances.painted_frictions[corner] = surfaces.materials[corner].painted_friction;
      clearances.spans[corner] = std::max(clearances.spans[corner], span);
    }
  }
  return clearances;
}

}  // namespace

Solids::Solids(const Surfaces& surfaces)
    : is_solid_(surfaces.bodies.size()), clearances_(clearances_of(surfaces)) {
  const std::span<const Vec3> all = surfaces.mesh.positions;
  double least_radius = 0;
  for (int i = 0; i < surfaces.cloth_points; ++i) {
    least_radius = std::max(least_radius, clearances_.spans[i] / (most_lift * clearances_.gaps[i]));
  }
  for (int body = surfaces.cloths; body < count(surfaces.bodies); ++body) {
    const ColliderShape& shape = surfaces.bodies[body].shape;
    if (!shape.is_analytic()) continue;
    const Affine& place = shape.placement;
    const Triangle& triangle = *std::ranges::find(
        surfaces.mesh.triangles, body, [&](const Triangle& t) { return surfaces.body_of[t[0]]; });
    if (const auto* plane = std::get_if<Plane>(&*shape.primitive)) {
      // Cloth stays on the side where it starts.
      const Vec3 normal = normalized(place.linear * plane->normal);
      const Vec3 middle = centre(bounds(all.first(surfaces.cloth_points)));
      const double height = dot(normal, middle - place(plane->point));
      const Vec3 foot = middle - height * normal;
      add(surfaces, triangle, {foot, foot + (height < -1e-6 ? -1 : 1) * normal}, 0);
    } else if (const Capsule round = as_capsule(*shape.primitive); round.radius >= least_radius) {
      add(surfaces, triangle, {place(round.to), place(round.from)}, round.radius);
    }
  }
  const auto colliders = all.subspan(surfaces.cloth_points);
  begin_frame(colliders, colliders, 1);
}

void Solids::add(const Surfaces& surfaces, const Triangle& triangle, std::array<Vec3, 2> ends,
                 double radius) {
  is_solid_[surfaces.body_of[triangle[0]]] = true;
  const auto corners = gather(surfaces.mesh.positions, triangle);
  Track& track = tracks_.emplace_back();
  for (int i = 0; i < 3; ++i) track.corners[i] = triangle[i] - surfaces.cloth_points;
  for (int i = 0; i < 2; ++i) track.local[i] = frame_of(corners) * (ends[i] - corners[0]);
  track.solid.radius = radius;
  track.solid.friction = surfaces.materials[triangle[0]].friction;
}

void Solids::begin_frame(std::span<const Vec3> from, std::span<const Vec3> to, double duration) {
  duration_ = duration;
  for (Track& track : tracks_) {
    const auto [a, b, c] = track.corners;
    const std::array frames{frame_of({from[a], from[b], from[c]}), frame_of({to[a], to[b], to[c]})};
    for (int i = 0; i < 2; ++i) {
      track.places[0][i] = from[a] + from_frame(frames[0], track.local[i]);
      track.places[1][i] = to[a] + from_frame(frames[1], track.local[i]);
    }
    Vec3 turn;
    for (int i = 0; i < 3; ++i) turn += cross(frames[0][i], frames[1][i]) / 2;
    track.solid.velocity = narrowed((track.places[1][0] - track.places[0][0]) / duration);
    track.solid.spin = narrowed(turn / duration);
  }
}

Solid Solids::at(const Track& track, double time) const {
  const auto end = [&](int i) {
    return lerp(track.places[0][i], track.places[1][i], time / duration_);
  };
  Solid solid = track.solid;
  solid.point = narrowed(end(0));
  solid.axis = narrowed(solid.radius > 0 ? end(1) - end(0) : normalized(end(1) - end(0)));
  return solid;
}

void Solids::resolve(double time, Impact impact, Particles& particles) const {
  for (const Track& track : tracks_) {
    const Float3 given = muslin::resolve(at(track, time), clearances_, impact, particles);
    if (particles.impulses.empty()) continue;
    Float3& taken = particles.impulses[particles.cloth + track.corners[0]];
    taken = taken - given;
  }
}

bool Solids::hold_cloth(const Particles& particles) const {
  return std::ranges::any_of(
      tracks_, [&](const Track& track) { return holds(at(track, duration_), particles); });
}

}  // namespace muslin
