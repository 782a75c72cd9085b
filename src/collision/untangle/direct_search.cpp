#include "collision/untangle/direct_search.hpp"

#include "base/parallel.hpp"
#include "geometry/bvh.hpp"
#include "geometry/distance.hpp"

namespace muslin {
namespace {

constexpr std::array step_shares{0.04, 0.08, 0.16, 0.3, 0.5};  // Of the vertex's mean edge.

struct PlacedTriangle {
  Triangle points;
  std::array<Vec3, 3> corners;
};

/// One for each edge of a triangle that passes through another, and more the deeper it is.
double piercings(const PlacedTriangle& a, const PlacedTriangle& b) {
  const auto is_shared = [&](int i) { return std::ranges::count(b.points, a.points[i]) > 0; };
  double sum = 0;
  for (int i = 0; i < 3; ++i) {
    if (is_shared(i) || is_shared(next(i))) continue;
    if (const auto hit = piercing(a.corners[i], a.corners[next(i)], b.corners)) {
      sum += 1 + 4 * std::min({hit->along, 1 - hit->along, std::ranges::min(hit->weights)});
    }
  }
  return sum;
}

/// A vertex, and the triangles that its own could cross after a step.
class Neighbourhood {
 public:
  struct Step {
    int point = 0;
    Vec3 place;
    double gain = 0;
  };

  Neighbourhood(const Surfaces& surfaces, const std::vector<Vec3>& points, const Bvh& tree,
                int point, const std::vector<int>& fan)
      : surfaces_(surfaces), points_(points), point_(point) {
    Box3 box;
    for (const int triangle : fan) {
      fan_.push_back(surfaces.mesh.triangles[triangle]);
      box = merged(box, bounds(gather(points, fan_.back())));
      for (const int other : fan_.back()) size_ += norm(points[other] - points[point]);
    }
    size_ /= 2 * count(fan);
    box = merged(box, box_around(points[point], step_shares.back() * size_));
    const int body = surfaces.body_of[point];
    tree.overlapping(box, 0, [&](int triangle) {
      const Triangle& other = surfaces.mesh.triangles[triangle];
      if (surfaces.body_of[other[0]] != body || surfaces.bodies[body].self_contact) {
        others_.push_back(other);
      }
    });
  }

  /// Toward the 26 neighbours of a cell in a grid.
  [[nodiscard]] Step best_step() const {
    Step best{point_, points_[point_]};
    const double before = cost(best.place);
    for (int cell = 0; cell < 27; ++cell) {
      const std::array offsets{cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1};
      const Vec3 way{1.0 * offsets[0], 1.0 * offsets[1], 1.0 * offsets[2]};
      for (int i = 0; i < count(step_shares) && way != Vec3{}; ++i) {
        const Vec3 place = points_[point_] + step_shares[i] * size_ * normalized(way);
        const double gain = before - cost(place) - step_shares[i];
        if (gain > best.gain) best = {point_, place, gain};
      }
    }
    return best;
  }

 private:
  /// With the vertex at that place: its crossings, and the worst strain of its edges.
  [[nodiscard]] double cost(Vec3 place) const {
    const auto corners_of = [&](const Triangle& triangle) {
      std::array<Vec3, 3> corners = gather(points_, triangle);
      for (int i = 0; i < 3; ++i) corners[i] = triangle[i] == point_ ? place : corners[i];
      return corners;
    };
    const std::vector<Vec3>& given = surfaces_.mesh.positions;
    double sum = 0;
    double strain = 0;
    for (const Triangle& own : fan_) {
      const auto corners = corners_of(own);
      const Box3 box = bounds(corners);
      for (const Triangle& other : others_) {
        const auto others = corners_of(other);
        if (!overlap(box, bounds(others))) continue;
        sum +=
            piercings({own, corners}, {other, others}) + piercings({other, others}, {own, corners});
      }
      for (const int end : own) {
        if (end == point_) continue;
        const double stretch = norm(points_[end] - place) / norm(given[end] - given[point_]);
        strain = std::max(strain, std::abs(stretch - 1));
      }
    }
    return sum + 4 * strain;
  }

  const Surfaces& surfaces_;
  const std::vector<Vec3>& points_;
  int point_;
  double size_ = 0;  // m
  std::vector<Triangle> fan_;
  std::vector<Triangle> others_;
};

bool still_crosses(const Meeting& crossing, const std::vector<Vec3>& points) {
  const int edge = crossing.spots[0].corners[1] == crossing.spots[0].corners[2] ? 0 : 1;
  const auto [from, to, same] = gather(points, crossing.spots[edge].corners);
  return piercing(from, to, gather(points, crossing.spots[1 - edge].corners)).has_value();
}

}  // namespace

void search_away(const Surfaces& surfaces, const std::vector<Meeting>& crossings,
                 std::vector<Vec3>& points) {
  std::vector<Box3> boxes;
  for (const Triangle& own : surfaces.mesh.triangles) boxes.push_back(bounds(gather(points, own)));
  const Bvh tree(boxes);
  const std::vector<std::vector<int>> fans = triangles_at(surfaces.mesh);
  for (const Meeting& crossing : crossings) {
    if (!still_crosses(crossing, points)) continue;
    std::vector<int> movable;
    for (const Spot& spot : crossing.spots) {
      if (!surfaces.is_cloth(spot.corners[0])) continue;
      std::ranges::unique_copy(spot.corners, std::back_inserter(movable));
    }
    std::vector<Neighbourhood::Step> steps(movable.size());
    parallel_for(count(steps), 1, [&](int i) {
      steps[i] = Neighbourhood(surfaces, points, tree, movable[i], fans[movable[i]]).best_step();
    });
    const Neighbourhood::Step best = std::ranges::max(steps, {}, &Neighbourhood::Step::gain);
    points[best.point] = best.place;
  }
}

}  // namespace muslin
