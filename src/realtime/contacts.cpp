#include "realtime/contacts.hpp"

#include <utility>

#include "geometry/motion.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr double safe_travel = 0.5;  // Of the cloth's spacing, in a step.
constexpr float listed_travel = 2;   // The same, in the life of a list.
constexpr int passes = 2;

/// A remedy's gap is linear in its points.
Touch touch_of(const Contact& remedy, std::span<const Float3> places) {
  Touch touch{.points = remedy.pair.points,
              .normal = narrowed(remedy.normal),
              .range = static_cast<float>(remedy.range)};
  for (int i = 0; i < 4; ++i) {
    touch.weights[i] = remedy.weights[i];
    touch.gap += touch.weights[i] *
                 dot(touch.normal, places[touch.points[i]] - places[touch.points[0]]);
  }
  return touch;
}

}  // namespace

Contacts::Contacts(Surfaces surfaces)
    : surfaces_(std::move(surfaces)),
      list_(surfaces_),
      ranges_(batch_size * batches_for(surfaces_.cloth_points)),
      triangle_pairs_(surfaces_),
      exemptions_(surfaces_.cloth_points) {
  const Mesh& mesh = surfaces_.mesh;
  const int cloth = surfaces_.cloth_points;
  for (int point = 0; point < cloth; ++point) ranges_[point] = surfaces_.body_at(point).gap;
  const Vec3 middle = centre(bounds(std::span(mesh.positions).first(cloth)));
  int last_body = -1;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle;
    const Body& body = surfaces_.body_at(a);
    if (!body.is_plane || std::exchange(last_body, surfaces_.body_of[a]) == surfaces_.body_of[a]) {
      continue;
    }
    const Vec3 normal = normalized(area_vector(gather(mesh.positions, triangle)));
    planes_.push_back({.corners = {a - cloth, b - cloth, c - cloth},
                       .side = dot(normal, middle - mesh.positions[a]) < 0 ? -1.0 : 1.0,
                       .friction = body.friction});
  }
}

double Contacts::safe_step(const Particles& particles) const {
  return safe_travel * list_.spacing() / list_.top_speed(particles);
}

void Contacts::begin_frame(const Particles& particles, std::span<const Vec3> from,
                           std::span<const Vec3> to, double duration) {
  colliders_from_ = from;
  colliders_to_ = to;
  duration_ = duration;
  listed_at_ = 0;
  list_.forget_touches();
  for (int i = 0; i < particles.cloth; ++i) exemptions_[i].held = particles.inverse_masses[i] == 0;
}

void Contacts::look_ahead(const Particles& particles, float time, float step) {
  if (time > 0 && list_.covers(particles, time - listed_at_, step)) return;
  const float steps = std::floor(listed_travel * list_.spacing() / list_.top_speed(particles) / step);
  listed_at_ = time;
  list_.make(particles, std::min<float>(duration_ - time, std::max(steps, 1.0F) * step),
             exemptions_);
}

HalfSpace Contacts::half_space(const Plane& plane, Vec3 near, double time) const {
  const auto corners_in = [&](std::span<const Vec3> points) {
    return std::array{points[plane.corners[0]], points[plane.corners[1]], points[plane.corners[2]]};
  };
  const auto from = corners_in(colliders_from_);
  const auto to = corners_in(colliders_to_);
  const Mat3 first_frame = frame_of(from);
  const Mat3 last_frame = frame_of(to);
  Vec3 local = first_frame * (near - from[0]);
  local.z = 0;
  const Vec3 first_point = from[0] + from_frame(first_frame, local);
  const Vec3 last_point = to[0] + from_frame(last_frame, local);
  Vec3 turn;
  for (int i = 0; i < 3; ++i) turn += cross(first_frame[i], last_frame[i]) / 2;
  const double share = time / duration_;
  return {.point = narrowed(lerp(first_point, last_point, share)),
          .normal = narrowed(plane.side * normalized(lerp(first_frame[2], last_frame[2], share))),
          .velocity = narrowed((last_point - first_point) / duration_),
          .spin = narrowed(turn / duration_),
          .friction = static_cast<float>(plane.friction)};
}

void Contacts::collide(Particles& particles, float time, Impact impact) {
  const std::span<PairList::Share> shares = list_.touch(particles, impact);
  for (int i = 0; i < count(remedies_); ++i) remedies_[i] = touch_of(tangles_.remedies[i], particles.ends);
  prepare(remedies_, particles, {.step = impact.step});
  for (int pass = 0; pass < passes; ++pass) {
    resolve(remedies_, particles);
    for (PairList::Share& share : shares) resolve(share.touches, particles);
    for (const Plane& plane : planes_) {
      resolve(half_space(plane, widened(particles.positions[0]), time + impact.step), ranges_,
              impact, particles);
    }
  }
}

const std::vector<Crossing>& Contacts::inspect(const Particles& particles,
                                               std::span<const Vec3> colliders) {
  tangles_.crossings.clear();
  remedies_.clear();
  std::ranges::fill(exemptions_, Exemption{});
  if (list_.anything_crosses(particles)) {
    std::vector<Vec3> points(particles.cloth);
    std::transform(particles.positions.begin(), particles.positions.begin() + particles.cloth,
                   points.begin(), widened);
    points.insert(points.end(), colliders.begin(), colliders.end());
    tangles_ = find_tangles(surfaces_, triangle_pairs_, points, exemptions_);
    remedies_.resize(tangles_.remedies.size());
  }
  return tangles_.crossings;
}

}  // namespace muslin
