#include "model/solid_search.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// m. A probe is listed if it ends within this, and half its way, since impacts change that way.
constexpr double listing_margin = 5e-4;

/// m. A probe this near has arrived.
constexpr double arrival = 1e-4;

/// The tangent plane that a probe must keep out of.
struct Landing {
  Vec3 normal;
  double end_gap = 0;  // m
  double share = 0;    // Of the way, at which it was taken.
  double overlap = 0;  // At the start, m.
};

/// Follows a probe on a straight way, by strides as long as its distance (Hart 1996), to where it
/// arrives or else to the end. All is as the solid starts.
std::optional<Landing> landing_of(const Solid& solid, const Solid::Probe& probe, Vec3 way,
                                  Vec3 neighbour) {
  constexpr int most_strides = 12;
  const double length = norm(way);
  const double margin = listing_margin + length / 2;
  const double reach = probe.radius + length + margin;
  double share = 0;
  double overlap = 0;
  for (int stride = 1;; ++stride) {
    const Vec3 place = probe.centre + share * way;
    auto [distance, normal] = solid.height_of(place, reach, neighbour);
    if (normal == Vec3{}) return std::nullopt;
    if (probe.axis == Vec3{}) {
      distance -= probe.radius;
    } else {
      const Solid::Height below = solid.height_of(place + probe.foot(normal), reach, neighbour);
      if (below.normal == Vec3{}) return std::nullopt;
      distance = below.distance;
      normal = below.normal;
    }
    if (stride == 1) overlap = std::max(-distance, 0.0);
    if (distance < arrival || share == 1 || stride == most_strides) {
      const double end_gap = distance + (1 - share) * dot(normal, way);
      if (end_gap > margin && distance >= arrival) return std::nullopt;
      return Landing{normal, end_gap, share, overlap};
    }
    share = distance < (1 - share) * length ? share + distance / length : 1;
  }
}

/// Of touches that face one way, the deepest and the outermost do the work of all. Moves those to
/// the front, and returns how many they are.
int pick_outermost(std::span<SolidTouch> flat) {
  constexpr int directions = 8;
  constexpr double slope = 0.002;  // rad, by which the deepest are sought all round.
  if (count(flat) <= directions) return count(flat);
  int kept = 0;
  const auto keep_least = [&](const auto& measure) {
    const auto least = std::ranges::min_element(flat, {}, measure);
    if (least >= flat.begin() + kept) std::swap(*least, flat[kept++]);
  };
  const auto [u, v] = perpendiculars(flat[0].normal);
  for (int i = 0; i < directions; ++i) {
    const double angle = 2 * pi * (i + 0.3) / directions;  // Askew, lest a box's edge be a tie.
    const Vec3 way = std::cos(angle) * u + std::sin(angle) * v;
    keep_least([&](const SolidTouch& own) { return dot(own.place, way); });
    keep_least([&](const SolidTouch& own) { return slope * dot(own.place, way) + own.end_gap; });
  }
  return kept;
}

/// Thins out the touches from `first` on, which are all between the same two solids.
void thin_out(std::vector<SolidTouch>& touches, std::ptrdiff_t first) {
  constexpr double alike = 0.999;  // The cosine of 2.6 degrees.
  while (first < std::ssize(touches)) {
    const auto begin = touches.begin() + first;
    const Vec3 normal = begin->normal;
    const auto end = std::partition(begin + 1, touches.end(), [&](const SolidTouch& own) {
      return dot(own.normal, normal) > alike;
    });
    first += pick_outermost({begin, end});
    touches.erase(touches.begin() + first, end);
  }
}

Vec3 point_at(const SolidPassage& passage, int end, int point) {
  return lerp(passage.colliders[0][point], passage.colliders[1][point], passage.shares[end]);
}

Mesh mesh_of(const Surfaces& surfaces, int collider, std::span<const Triangle> triangles) {
  const std::span<const Vec3> points = surfaces.collider_points(collider);
  const int first = static_cast<int>(points.data() - surfaces.mesh.positions.data());
  Mesh mesh{.positions = {points.begin(), points.end()}};
  for (const auto [a, b, c] : triangles) {
    mesh.triangles.push_back({a - first, b - first, c - first});
  }
  return mesh;
}

}  // namespace

SolidSearch::SolidSearch(const Surfaces& surfaces, std::span<const Rigid> rigids)
    : surfaces_(surfaces),
      rigids_(rigids),
      rigid_of_(rigids_by_collider(surfaces, rigids)),
      parts_(surfaces.colliders()) {
  for (int collider = 0; collider < count(parts_) && !rigids.empty(); ++collider) {
    Part& part = parts_[collider];
    const Body& body = surfaces.bodies[surfaces.cloths + collider];
    part.triangles = surfaces.collider_triangles(collider);
    part.largest = std::ranges::max(part.triangles, {}, [&](const Triangle& own) {
      return norm(area_vector(gather(surfaces.mesh.positions, own)));
    });
    for (int& corner : part.largest) corner -= surfaces.cloth_points;
    for (const ContactMaterial& own :
         surfaces.part_of(std::span(surfaces.materials).subspan(surfaces.cloth_points), collider)) {
      part.friction += own.friction / count(surfaces.collider_points(collider));
    }
    part.deforms = body.deforms;
    if (!part.deforms) part.solid.emplace(body.shape, mesh_of(surfaces, collider, part.triangles));
  }
  const auto points = std::span(surfaces.mesh.positions).subspan(surfaces.cloth_points);
  const std::vector<RigidState> at_start(rigids.size());
  const auto is_body = [&](int rigid) { return rigid >= 0 && !rigids[rigid].is_jaw(); };
  const auto overlaps = [](const SolidTouch& touch) { return touch.gap < -arrival; };
  for (int rigid = 0; rigid < count(rigids); ++rigid) {
    for (int other = 0; other < count(parts_); ++other) {
      if (rigid_of_[other] >= rigid) continue;
      found_.clear();
      meet({{points, points}, {0, 1}, {at_start, at_start}, 1}, rigid, other);
      if (is_body(rigid) || is_body(rigid_of_[other]) || std::ranges::none_of(found_, overlaps)) {
        pairs_.push_back({rigid, other});
      }
    }
  }
}

void SolidSearch::complete(const SolidPassage& passage, Side& side) const {
  side.whole = side.own;
  const int rigid = rigid_of_[side.collider];
  for (int end = 0; end < 2 && rigid >= 0; ++end) {
    side.whole[end] =
        composed(displacement(rigids_[rigid], passage.rigids[end][rigid]), side.own[end]);
  }
}

SolidSearch::Side SolidSearch::side_of(const SolidPassage& passage, int collider) const {
  const Part& part = parts_[collider];
  const auto [a, b, c] = part.largest;
  const auto start = std::span(surfaces_.mesh.positions).subspan(surfaces_.cloth_points);
  Side side{collider, &*part.solid};
  for (int end = 0; end < 2; ++end) {
    side.own[end] = motion_between(
        {start[a], start[b], start[c]},
        {point_at(passage, end, a), point_at(passage, end, b), point_at(passage, end, c)});
  }
  complete(passage, side);
  return side;
}

void SolidSearch::meet(const SolidPassage& passage, int rigid, int collider) {
  const int own = rigids_[rigid].collider;
  if (parts_[own].deforms) return;
  const Side moved = side_of(passage, own);
  if (parts_[collider].deforms) return meet_deforming(passage, moved, collider);
  const Side other = side_of(passage, collider);
  // A ball's one probe finds all that the other's could.
  const auto is_ball = [&](int index) {
    return surfaces_.bodies[surfaces_.cloths + index].shape.is<Sphere>();
  };
  if (is_ball(own) || !is_ball(collider)) feel(passage, moved, other);
  if (!is_ball(own)) feel(passage, other, moved);
}

/// The triangles near the rigid are taken as one patch, which goes their mean way.
void SolidSearch::meet_deforming(const SolidPassage& passage, const Side& first, int collider) {
  const Rigid& rigid = rigids_[rigid_of_[first.collider]];
  const Vec3 middle = first.whole[0](rigid.centre);
  const Vec3 own_way = first.whole[1](rigid.centre) - middle;
  Mesh patch;
  Vec3 way;
  Side second{collider};
  complete(passage, second);
  for (const Triangle& triangle : parts_[collider].triangles) {
    std::array<Vec3, 3> corners;
    for (int i = 0; i < 3; ++i) {
      corners[i] = point_at(passage, 0, triangle[i] - surfaces_.cloth_points);
    }
    const Vec3 its_way = point_at(passage, 1, triangle[0] - surfaces_.cloth_points) - corners[0];
    const double reach = rigid.radius + listing_margin + 2 * norm(own_way - its_way);
    if (distance(bounds(corners), middle - second.whole[0].shift) > reach ||
        !std::isnormal(norm(area_vector(corners)))) {
      continue;
    }
    const int corner = count(patch.positions);
    patch.triangles.push_back({corner, corner + 1, corner + 2});
    patch.positions.insert(patch.positions.end(), corners.begin(), corners.end());
    way += its_way;
  }
  if (patch.triangles.empty()) return;
  second.own[1].shift = way / count(patch.triangles);
  complete(passage, second);
  const Solid solid(std::move(patch));
  second.solid = &solid;
  feel(passage, first, second);
}

/// With the first one's probes.
void SolidSearch::feel(const SolidPassage& passage, const Side& first, const Side& second) {
  const Affine from = composed(undone(second.whole[0]), first.whole[0]);
  const Affine to = composed(undone(second.whole[1]), first.whole[1]);
  const double turning = norm(rotation_vector(to.linear * transposed(from.linear)));
  const int rigid = rigid_of_[first.collider];
  const Vec3 neighbour = from(rigid < 0 ? Vec3{} : rigids_[rigid].centre);
  const auto is_clear = [&](Vec3 middle, double radius) {
    const double way = norm(to(middle) - from(middle)) + turning * radius;
    const double reach = radius + listing_margin + 2 * way;
    return second.solid->height_of(from(middle), reach, neighbour).distance >= reach;
  };
  const std::ptrdiff_t earlier = std::ssize(found_);
  first.solid->for_each_probe(is_clear, [&](int index) {
    const Solid::Probe& own = first.solid->probe(index);
    const Solid::Probe probe{from(own.centre), own.radius, from.linear * own.axis};
    const Vec3 way = to(own.centre) - probe.centre;
    const std::optional<Landing> landing = landing_of(*second.solid, probe, way, neighbour);
    if (!landing) return;
    const auto [normal, end_gap, share, overlap] = *landing;
    const Vec3 place = probe.centre + share * way + probe.foot(normal);
    add(passage, first, second,
        {.probe = index,
         .place = lerp(second.whole[0](place), second.whole[1](place), share),
         .normal = normalized(
             lerp(second.whole[0].linear * normal, second.whole[1].linear * normal, share)),
         .overlap = overlap,
         .end_gap = end_gap},
        share);
  });
  thin_out(found_, earlier);
}

/// Completes a touch that was found at that share of the passage.
void SolidSearch::add(const SolidPassage& passage, const Side& first, const Side& second,
                      SolidTouch touch, double share) {
  touch.colliders = {first.collider, second.collider};
  touch.gap = touch.end_gap;
  touch.friction = std::sqrt(parts_[first.collider].friction * parts_[second.collider].friction);
  for (int i = 0; i < 2; ++i) {
    const Side& side = i == 0 ? first : second;
    const double sign = i == 0 ? 1 : -1;
    const Vec3 material = undone(side.whole[0])(touch.place);
    Vec3 way = side.own[1](material) - side.own[0](material);
    touch.carried += sign / passage.duration * way;
    const int rigid = touch.rigids[i] = rigid_of_[side.collider];
    if (rigid >= 0) {
      const RigidState& start = passage.rigids[0][rigid];
      const RigidState& end = passage.rigids[1][rigid];
      touch.arms[i] = touch.place - rigids_[rigid].centre - lerp(start.shift, end.shift, share);
      way += end.shift - start.shift +
             cross(rotation_vector(end.turn * transposed(start.turn)), touch.arms[i]);
    }
    touch.gap -= sign * dot(touch.normal, way);
  }
  found_.push_back(touch);
}

void SolidSearch::find(const SolidPassage& passage, std::vector<SolidTouch>& touches) {
  found_.clear();
  for (const auto [rigid, collider] : pairs_) meet(passage, rigid, collider);
  std::ranges::sort(found_, {}, &SolidTouch::key);
  for (SolidTouch& touch : found_) {
    const auto known = std::ranges::lower_bound(touches, touch.key(), {}, &SolidTouch::key);
    if (known == touches.end() || known->key() != touch.key()) continue;
    touch.force = known->force;
    touch.slip = known->slip;
  }
  std::swap(touches, found_);
}

}  // namespace muslin
