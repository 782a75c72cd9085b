#include "model/tearing/lips.hpp"

#include <algorithm>
#include <utility>

#include "base/random.hpp"
#include "geometry/distance.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// The copies of one vertex, and their triangles.
struct Family {
  std::vector<int> vertices;
  std::vector<Triangle> triangles;
};

bool crosses_itself(const Family& family, std::span<const Vec3> points,
                    const std::map<int, Vec3>& shifts) {
  const auto at = [&](int vertex) {
    const auto shift = shifts.find(vertex);
    return shift == shifts.end() ? points[vertex] : points[vertex] + shift->second;
  };
  for (const Triangle& face : family.triangles) {
    const std::array corners{at(face[0]), at(face[1]), at(face[2])};
    for (const Triangle& owner : family.triangles) {
      for (int i = 0; i < 3; ++i) {
        const std::array ends{owner[next(i)], owner[previous(i)]};
        if (std::ranges::find_first_of(ends, face) == ends.end() &&
            piercing(at(ends[0]), at(ends[1]), corners)) {
          return true;
        }
      }
    }
  }
  return false;
}

void try_other_ways(const Family& family, std::span<const Vec3> points, Random& random,
                    std::map<int, Vec3>& shifts) {
  constexpr int attempts = 64;
  std::vector<Vec3> first;
  for (const int vertex : family.vertices) first.push_back(shifts[vertex]);
  for (int attempt = 1; attempt <= attempts; ++attempt) {
    for (int i = 0; i < count(first); ++i) {
      const Vec3 stray = 0.1 * attempt * Vec3{random.normal(), random.normal(), random.normal()};
      if (const double size = norm(first[i]); size > 0) {
        shifts[family.vertices[i]] = size * normalized(first[i] / size + stray);
      }
    }
    if (!crosses_itself(family, points, shifts)) return;
  }
  for (int i = 0; i < count(first); ++i) shifts[family.vertices[i]] = first[i];
}

}  // namespace

std::map<int, Vec3> partings(const Surfaces& surfaces, std::span<const Vec3> points,
                             const Rips& rips, int first_copy) {
  const int whole = surfaces.cloth_points - count(rips.copies);
  std::vector<bool> parted(surfaces.cloth_points);
  for (int copy = first_copy; copy < count(rips.copies); ++copy) {
    parted[whole + copy] = parted[rips.copies[copy].parent] = true;
  }
  std::map<int, Vec3> shifts;
  std::map<int, double> sizes;
  for (const Triangle& triangle : rips.triangles) {
    for (int i = 0; i < 3; ++i) {
      if (!parted[triangle[i]]) continue;
      const Vec3 first = points[triangle[next(i)]] - points[triangle[i]];
      const Vec3 second = points[triangle[previous(i)]] - points[triangle[i]];
      const double area = norm(cross(first, second));
      const Vec3 bisector = normalized(normalized(first) + normalized(second));
      shifts[triangle[i]] += norm(normalized(first) - normalized(second)) * bisector;
      double& size =
          sizes.try_emplace(triangle[i], 0.1 * surfaces.materials[triangle[i]].gap).first->second;
      size = std::min(size, 0.05 * area / norm(second - first));
    }
  }
  for (auto& [vertex, shift] : shifts) {
    shift = norm(shift) > 0 ? sizes[vertex] * normalized(shift) : Vec3{};
  }
  return shifts;
}

void uncross_lips(const Surfaces& surfaces, std::span<const Vec3> points, const Rips& rips,
                  std::map<int, Vec3>& shifts) {
  const int whole = surfaces.cloth_points - count(rips.copies);
  std::map<int, Family> families;
  std::vector<Family*> family_of(surfaces.cloth_points);
  for (const auto& [vertex, shift] : shifts) {
    family_of[vertex] = &families[rips.ancestor(vertex, whole)];
    family_of[vertex]->vertices.push_back(vertex);
  }
  for (const Triangle& triangle : rips.triangles) {
    for (const int vertex : triangle) {
      if (family_of[vertex] != nullptr) family_of[vertex]->triangles.push_back(triangle);
    }
  }
  Random random(0);
  constexpr int passes = 4;  // Neighbours share triangles, so one's cure can undo another's.
  bool changed = true;
  for (int pass = 0; pass < passes && std::exchange(changed, false); ++pass) {
    for (const auto& [ancestor, family] : families) {
      if (!crosses_itself(family, points, shifts)) continue;
      try_other_ways(family, points, random, shifts);
      changed = true;
    }
  }
}

}  // namespace muslin
