#include "solvers/realtime/carrier/curved_surface.hpp"

#include <algorithm>
#include <map>

#include "base/team.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"
#include "model/pose.hpp"

namespace muslin {
namespace {

/// The slope at an edge's ends. A parabola is longer than its chord, there by half the square.
constexpr float steepest_bulge = 0.2F;

// At a crease the normals are unsure and a bulge would strain the cloth, so it fades between these
// areas of the tangents: turns of about 25 and 45 degrees at a vertex.
constexpr float round_area = 0.98F;
constexpr float creased_area = 0.93F;

constexpr int run_length = 512;

Float3 along(const std::array<Float3, 3>& frame, Float3 local) {
  return local.x * frame[0] + local.y * frame[1] + local.z * frame[2];
}

/// The inverse of along().
Float3 local_in(const std::array<Float3, 3>& frame, Float3 vector) {
  const auto [u, v, normal] = frame;
  return 1 / std::max(dot(cross(u, v), normal), 1e-6F) *
         Float3{dot(cross(v, normal), vector), dot(cross(normal, u), vector),
                dot(cross(u, v), vector)};
}

}  // namespace

CurvedSurface::CurvedSurface(const Mesh& fine, const Carrier& carrier)
    : frames_(carrier.sources.size()), areas_(frames_.size()), rest_areas_(frames_.size(), 1) {
  std::vector<Float3> rest(frames_.size());
  std::ranges::transform(carrier.model.mesh.positions, rest.begin(), narrowed);
  add_slopes(carrier.model.mesh);
  fit_frames(rest);
  rest_areas_ = areas_;
  add_seats(carrier);
  std::vector<Float3> places(seats_.size());
  place(rest, places);
  for (int i = 0; i < count(seats_); ++i) {
    Seat& seat = seats_[i];
    const Float3 missed = narrowed(fine.positions[i]) - places[i];
    constexpr float rounding = 3e-7F;
    if (dot(missed, missed) <= square(rounding) * dot(places[i], places[i])) continue;
    seat.detail = count(details_);
    Detail& detail = details_.emplace_back();
    for (int k = 0; k < 3; ++k) {
      detail[k] = seat.weights[k] * local_in(frames_[seat.corners[k]], missed);
    }
  }
}

/// With these weights, a frame over the frame at rest is the least-squares fit of the deformation.
void CurvedSurface::add_slopes(const Mesh& carrier) {
  const std::vector<Vec3> normals = pose_of(carrier).directors;
  for (const std::vector<int>& neighbours : neighbours_of(carrier)) {
    const int vertex = count(slopes_);
    const std::array<Vec3, 2> axes = perpendiculars(normals[vertex]);
    std::vector<Slope>& own = slopes_.emplace_back();
    for (const int other : neighbours) {
      const Vec3 away = carrier.positions[other] - carrier.positions[vertex];
      const Float3 seen = narrowed(Vec3{dot(away, axes[0]), dot(away, axes[1])} / dot(away, away));
      own.push_back({other, {seen.x, seen.y}});
    }
  }
}

void CurvedSurface::add_seats(const Carrier& carrier) {
  std::map<std::pair<int, int>, int> numbers;
  for (const auto& [corners, weights] : carrier.ties) {
    Seat& seat = seats_.emplace_back(Seat{.corners = corners});
    for (int i = 0; i < 3; ++i) {
      const auto [from, to] = std::minmax(corners[next(i)], corners[previous(i)]);
      const auto [entry, is_new] = numbers.try_emplace({from, to}, count(edges_));
      if (is_new) {
        edges_.push_back({{from, to}, std::copysign(1.0F, dot(frames_[from][2], frames_[to][2]))});
      }
      seat.edges[i] = entry->second;
      seat.weights[i] = weights[i];
    }
  }
  bulges_.resize(edges_.size());
}

void CurvedSurface::fit_frames(std::span<const Float3> carrier) {
  share_out_runs(count(frames_), run_length, [&](int first, int end) {
    for (int vertex = first; vertex < end; ++vertex) {
      Float3 u;
      Float3 v;
      for (const auto& [neighbour, weights] : slopes_[vertex]) {
        u = u + weights[0] * (carrier[neighbour] - carrier[vertex]);
        v = v + weights[1] * (carrier[neighbour] - carrier[vertex]);
      }
      const Float3 area = cross(u, v);
      const float size = std::sqrt(dot(area, area) + 1e-20F);
      frames_[vertex] = {u, v, 1 / size * area};
      areas_[vertex] = size / rest_areas_[vertex];
    }
  });
}

/// Four times the offset of its middle.
Float3 CurvedSurface::bulge_of(const Edge& edge, std::span<const Float3> carrier) const {
  const auto [from, to] = edge.ends;
  const Float3 chord = carrier[to] - carrier[from];
  const float length = std::sqrt(dot(chord, chord)) + 1e-20F;
  const Float3 direction = 1 / length * chord;
  const Float3 first = frames_[from][2];
  const Float3 second = edge.facing * frames_[to][2];
  const Float3 mean = 0.5F * (first + second);
  const float slope = dot(second - first, direction) / 2;
  const float roundness =
      std::clamp((std::min(areas_[from], areas_[to]) - creased_area) / (round_area - creased_area),
                 0.0F, 1.0F);
  return roundness * length * std::clamp(slope, -steepest_bulge, steepest_bulge) * mean;
}

inline Float3 CurvedSurface::place_of(const Seat& seat, std::span<const Float3> carrier) const {
  const auto [a, b, c] = seat.weights;
  const Float3 origin = carrier[seat.corners[0]];
  Float3 offset = b * (carrier[seat.corners[1]] - origin) +
                  c * (carrier[seat.corners[2]] - origin) + b * c * bulges_[seat.edges[0]] +
                  c * a * bulges_[seat.edges[1]] + a * b * bulges_[seat.edges[2]];
  for (int i = 0; seat.detail >= 0 && i < 3; ++i) {
    offset = offset + along(frames_[seat.corners[i]], details_[seat.detail][i]);
  }
  return origin + offset;
}

void CurvedSurface::place(std::span<const Float3> carrier, std::span<Float3> fine) {
  fit_frames(carrier);
  share_out_runs(count(edges_), run_length, [&](int first, int end) {
    for (int i = first; i < end; ++i) bulges_[i] = bulge_of(edges_[i], carrier);
  });
  share_out_runs(count(seats_), 4 * run_length, [&](int first, int end) {
    for (int i = first; i < end; ++i) fine[i] = place_of(seats_[i], carrier);
  });
}

}  // namespace muslin
