#include "collision/untangle/separation.hpp"

#include <map>

#include "base/disjoint_sets.hpp"

namespace muslin {

std::vector<std::vector<Meeting>> contours_of(const Surfaces& surfaces,
                                              const std::vector<Meeting>& crossings) {
  DisjointSets joined(surfaces.cloth_points);
  for (const Meeting& crossing : crossings) {
    for (const int triangle : crossing.triangles) {
      for (const int point : surfaces.mesh.triangles[triangle]) {
        if (surfaces.is_cloth(point)) joined.join(point, crossing.spots[0].corners[0]);
      }
    }
  }
  std::map<int, int> indices;
  std::vector<std::vector<Meeting>> contours;
  for (const Meeting& own : crossings) {
    const auto [entry, is_new] =
        indices.try_emplace(joined.find(own.spots[0].corners[0]), count(contours));
    if (is_new) contours.emplace_back();
    contours[entry->second].push_back(own);
  }
  return contours;
}

}  // namespace muslin
