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

}  // namespace

Solids::Solids(const Surfaces& surfaces)
    : surfaces_(surfaces),
      is_solid_(surfaces.bodies.size()),
      tracks_of_(surfaces.bodies.size()),
      spans_(surfaces.cloth_points) {
  const std::vector<Vec3>& all = surfaces.mesh.positions;
  double smallest_radius = 0;
  for (const Triangle& own : std::span(surfaces.mesh.triangles).first(surfaces.cloth_triangles)) {
    const float span = square(allowed_stretch * radius_of(gather(all, own))) / 2;
    for (const int corner : own) spans_[corner] = std::max(spans_[corner], span);
    smallest_radius =
        std::max(smallest_radius, span / (most_lift * surfaces.materials[own[0]].gap));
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
      const Vec3 middle = centre(bounds(std::span(all).first(surfaces.cloth_points)));
      const double height = dot(normal, middle - place(plane->point));
      const Vec3 foot = middle - height * normal;
      add(triangle, {foot, foot + (height < -1e-6 ? -1 : 1) * normal}, 0);
    } else if (const Capsule round = as_capsule(*shape.primitive);
               round.radius >= smallest_radius) {
      add(triangle, {place(round.to), place(round.from)}, round.radius);
    }
  }
}

void Solids::add(const Triangle& triangle, std::array<Vec3, 2> ends, double radius) {
  is_solid_[surfaces_.body_of[triangle[0]]] = true;
  tracks_of_[surfaces_.body_of[triangle[0]]] = count(tracks_);
  const auto corners = gather(surfaces_.mesh.positions, triangle);
  Track& track = tracks_.emplace_back();
  track.radius = radius;
  for (int i = 0; i < 3; ++i) track.corners[i] = triangle[i] - surfaces_.cloth_points;
  for (int i = 0; i < 2; ++i) track.local[i] = frame_of(corners) * (ends[i] - corners[0]);
}

void Solids::begin(const std::array<std::span<const Vec3>, 2>& colliders, Vec3 origin,
                   double duration) {
  duration_ = duration;
  const auto [from, to] = colliders;
  for (Track& track : tracks_) {
    const auto [a, b, c] = track.corners;
    const std::array frames{frame_of({from[a], from[b], from[c]}), frame_of({to[a], to[b], to[c]})};
    for (int i = 0; i < 2; ++i) {
      track.ends[i] = from[a] - origin + from_frame(frames[0], track.local[i]);
      const Vec3 last = to[a] - origin + from_frame(frames[1], track.local[i]);
      track.velocities[i] = (last - track.ends[i]) / duration;
    }
    track.spin = {};
    for (int i = 0; i < 3; ++i) track.spin += cross(frames[0][i], frames[1][i]) / (2 * duration);
    track.own = static_cast<const Course&>(track);
  }
}

void Solids::displace(int body, const Affine& displacement, Vec3 centre, const RigidState& state,
                      double time) {
  if (!is_solid_[body]) return;
  Track& track = tracks_[tracks_of_[body]];
  for (int i = 0; i < 2; ++i) {
    const Vec3 now = displacement(track.own.ends[i] + time * track.own.velocities[i]);
    track.velocities[i] =
        track.own.velocities[i] + state.velocity + cross(state.spin, now - centre);
    track.ends[i] = now - time * track.velocities[i];
  }
  track.spin = track.own.spin + state.spin;
}

Solids::Nearest Solids::nearest(const Track& track, int vertex, Vec3 place, double time) const {
  const Vec3 start = track.ends[0] + time * track.velocities[0];
  const Vec3 axis = track.ends[1] + time * track.velocities[1] - start;
  if (track.radius == 0) {
    const Vec3 normal = normalized(axis);
    return {dot(normal, place - start), normal,
            track.velocities[0] + cross(track.spin, place - start)};
  }
  const double along = std::clamp(dot(place - start, axis) / (dot(axis, axis) + 1e-30), 0.0, 1.0);
  const Vec3 away = place - start - along * axis;
  const Vec3 normal = norm(away) > 0 ? normalized(away) : Vec3{0, 1, 0};
  return {norm(away) - track.radius - spans_[vertex] / track.radius, normal,
          lerp(track.velocities[0], track.velocities[1], along) +
              cross(track.spin, track.radius * normal)};
}

// A solid is convex, so it stays behind the tangent plane of its nearest place.
void Solids::keep_near(int vertex, const Paths& paths, float time, float reach,
                       std::span<const char> wanted, std::vector<Candidate>& kept) const {
  const Vec3 way = widened(paths[1][vertex] - paths[0][vertex]);
  for (const Track& track : tracks_) {
    const int point = surfaces_.cloth_points + track.corners[0];
    if (!wanted.empty() && wanted[point] == 0) continue;
    const auto [gap, normal, velocity] = nearest(track, vertex, widened(paths[0][vertex]), time);
    const double swing = track.radius > 0 ? norm(track.velocities[1] - track.velocities[0]) : 0;
    const double approach = (duration_ - time) * (dot(normal, velocity) + swing) - dot(normal, way);
    if (gap - std::max(approach, 0.0) > reach) continue;

    kept.push_back(
        {{vertex, point, point, point}, narrowed({std::max(-gap, 0.0), std::max(gap, 0.0), 0})});
  }
}

void Solids::find_touches(std::span<Candidate> candidates, const Paths& paths, Round round,
                          Touches& touches) const {
  for (int index = 0; index < count(candidates); ++index) {
    Candidate& own = candidates[index];
    const int vertex = own.points[0];
    const Track& track = tracks_[tracks_of_[surfaces_.body_of[own.points[1]]]];
    const auto [gap, normal, velocity] =
        nearest(track, vertex, widened(paths[0][vertex]), round.time);
    const float end =
        gap + dot(normal, widened(paths[1][vertex] - paths[0][vertex]) - round.length() * velocity);
    float& dent = own.separation.x;
    const float slack = std::min<float>(gap, end) + dent - own.range / 2;
    dent -= std::clamp(slack, 0.0F, std::min(dent, healing_speed * round.length()));
    if (std::min<float>(gap, end) + dent >= watched_ranges * own.range) continue;
    own.range = std::min(own.range + easing_speed * round.length(), own.full_range);
    touches.add({own.points, {1}, narrowed(normal), narrowed(-1 * velocity), end + dent, 1}, own,
                {solid_list, index});
  }
}

}  // namespace muslin
