#include "collision/untangle/impalement.hpp"

namespace muslin {

std::vector<Impalement> find_impalements(const Surfaces& surfaces, const Sheets& sheets,
                                         const SolidSpace& solids, const std::vector<Vec3>& points,
                                         const std::vector<Meeting>& crossings,
                                         const std::vector<Separation>& exits) {
  std::vector<Meeting> with_solids = crossings;
  std::erase_if(with_solids, [&](const Meeting& own) {
    return !solids.is_solid(own.triangles[1], own.spots[0].corners[0]);
  });
  std::vector<Impalement> impalements;
  for (const std::vector<Meeting>& contour : contours_of(surfaces, with_solids)) {
    const int point = contour[0].spots[0].corners[0];
    Impalement ring;
    Vec3 front;
    Vec3 outward;
    for (const Meeting& own : contour) {
      ring.middle += own.spots[0].in(points) / count(contour);
      front += sheets.normal(points, own.triangles[0]) / count(contour);
      outward += sheets.normal(points, own.triangles[1]) / count(contour);
    }
    // The solid's normals cancel around the ring, and the cloth's do not.
    if (norm(outward) > 0.4 || norm(front) < 0.7) continue;

    double hole = INFINITY;  // A cuff around a wrist has one, where impaled cloth has none.
    for (const Meeting& own : contour) {
      ring.radius = std::max(ring.radius, norm(own.spots[0].in(points)-ring.middle));
      hole = std::min(
          hole, foot_on(points, surfaces.mesh.triangles, own.triangles[0], ring.middle).distance);
    }
    for (const Separation& exit : exits) {
      hole = std::min(hole, norm(exit.first.in(points)-ring.middle));
    }
    if (hole > ring.radius / 2 || !solids.holds(point, ring.middle)) continue;
    ring.radius *= 1.01;

    const double reach = std::max(sheets.reach(), 2 * ring.radius);
    if (const auto over = solids.exit_along(point, ring.middle, normalized(front), reach)) {
      for (const Meeting& own : contour) ring.remedies.emplace_back(*over).first = own.spots[0];
      for (const Separation& exit : exits) {
        if (ring.covers(exit.first.in(points))) {
          ring.remedies.emplace_back(*over).first = exit.first;
        }
      }
    }
    impalements.push_back(std::move(ring));
  }
  return impalements;
}

}  // namespace muslin
