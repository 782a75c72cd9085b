#include "shell/rest_shape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fabric/fabric.hpp"
#include "geometry/triangle.hpp"
#include "muslin/error.hpp"
#include "shell/pose.hpp"

namespace muslin {
namespace {

/// A triangle laid flat, with the weft along X and the warp along Y.
struct FlatTriangle {
  double area = 0;
  std::array<Vec2, 3> corners;
  std::array<Vec2, 3> slopes;  // The gradient of each corner's barycentric weight.
};

FlatTriangle lay_flat(const Mesh& mesh, const Cut::Patch& patch, int index) {
  const auto corners = gather(mesh.positions, mesh.triangles[index]);
  FlatTriangle flat{.area = norm(area_vector(corners))};
  if (!std::isnormal(flat.area)) throw Error(fmt::format("triangle {} has no area", index));
  const Vec3 normal = area_vector(corners) / flat.area;
  const Vec3 warp = warp_direction(corners, patch, normal);
  const Vec3 weft = cross(warp, normal);
  const auto flatten = [&](Vec3 vector) { return Vec2{dot(vector, weft), dot(vector, warp)}; };
  for (int i = 0; i < 3; ++i) {
    flat.corners[i] = flatten(corners[i] - corners[0]);
    flat.slopes[i] =
        flatten(cross(normal, corners[previous(i)] - corners[next(i)])) / (2 * flat.area);
  }
  return flat;
}

/// The weft, warp and mixed entries of the symmetric part of an outer product.
std::array<double, 3> outer(Vec2 a, Vec2 b) {
  return {a.x * b.x, a.y * b.y, (a.x * b.y + a.y * b.x) / 2};
}

void set_membrane(const FlatTriangle& flat, const Fabric::Stretch& stretch, int lane,
                  ElementBatch& batch) {
  const std::array stiffness{stretch.weft, stretch.warp, stretch.shear};
  for (int i = 0; i < 3; ++i) {
    batch.weft_weights[i][lane] = flat.slopes[i].x;
    batch.warp_weights[i][lane] = flat.slopes[i].y;
    batch.stretch_stiffness[i][lane] = flat.area * stiffness[i];
  }
}

/// The curvature that one radian of a tilt causes at the middle of an edge. The normal varies
/// quadratically, as over a cubic along each edge: the discrete Kirchhoff triangle of Batoz, Bathe
/// and Ho (1980).
std::array<double, 3> curvature_per_tilt(const FlatTriangle& flat, int tilt, int sampled_edge) {
  const int near = near_corner(tilt);
  const int far = far_corner(tilt);
  const Vec2 edge = flat.corners[far] - flat.corners[near];
  const Vec2 lean = norm(edge) * flat.slopes[far];
  const Vec2 away = edge / norm(edge);

  const auto weight = [&](int i) { return i == sampled_edge ? 0 : 0.5; };
  const Vec2 bubble_slope = weight(near) * flat.slopes[far] + weight(far) * flat.slopes[near];
  std::array<double, 3> curvature = outer(lean, flat.slopes[near]);
  for (int k = 0; k < 3; ++k) curvature[k] -= 3 * outer(away, bubble_slope)[k];
  return curvature;
}

/// `sides` is -1 for a tilt whose director stands on the back of this triangle.
void set_bending(const FlatTriangle& flat, const Fabric::Bending& bending,
                 const std::array<double, tilt_count>& sides, int lane, ElementBatch& batch) {
  const std::array rigidity{bending.weft, bending.warp, 4 * twisting_rigidity(bending)};
  for (int edge = 0; edge < 3; ++edge) {  // The edges' middles integrate a quadratic exactly.
    std::array<std::array<double, 3>, tilt_count> curvatures{};
    for (int i = 0; i < tilt_count; ++i) curvatures[i] = curvature_per_tilt(flat, i, edge);
    for (int i = 0; i < tilt_count; ++i) {
      for (int j = 0; j < tilt_count; ++j) {
        double product = 0;
        for (int k = 0; k < 3; ++k) product += curvatures[i][k] * rigidity[k] * curvatures[j][k];
        batch.bending_stiffness[i][j][lane] += sides[i] * sides[j] * flat.area / 3 * product;
      }
    }
  }
}

void set_lane(const Mesh& mesh, const Pose& rest, const Fabric& fabric, const Cut::Patch& patch,
              int triangle, int lane, ElementBatch& batch) {
  const FlatTriangle flat = lay_flat(mesh, patch, triangle);
  const auto corners = gather(rest.positions, mesh.triangles[triangle]);
  const auto directors = gather(rest.directors, mesh.triangles[triangle]);
  std::array<double, tilt_count> sides{};
  for (int m = 0; m < tilt_count; ++m) {
    const Vec3 director = directors[near_corner(m)];
    const Vec3 away = normalized(corners[far_corner(m)] - corners[near_corner(m)]);
    const double sine = patch.flat ? 0 : dot(director, away);
    batch.rest_tilts[m][lane] = sine_limit * std::asin(sine / sine_limit);
    sides[m] = std::copysign(1.0, dot(director, area_vector(corners)));
  }
  batch.damping[lane] = patch.damping;
  batch.vertices[lane] = mesh.triangles[triangle];
  set_membrane(flat, fabric.stretch, lane, batch);
  set_bending(flat, fabric.bending, sides, lane, batch);
}

}  // namespace

std::vector<ElementBatch> elements_at_rest(const Mesh& mesh, const Cut& cut) {
  const Pose rest = pose_of(mesh);
  const int last = count(mesh.triangles) - 1;
  const Fabric limp;
  std::vector<ElementBatch> batches(lanes_for(count(mesh.triangles)));
  for (int slot = 0; slot < count(batches) * lane_count; ++slot) {
    const int triangle = std::min(slot, last);
    const Cut::Patch& patch = cut.patches[triangle];
    set_lane(mesh, rest, slot <= last ? cut.fabrics[patch.fabric] : limp, patch, triangle,
             slot % lane_count, batches[slot / lane_count]);
  }
  return batches;
}

}  // namespace muslin
