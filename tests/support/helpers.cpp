#include "support/helpers.hpp"

#include <algorithm>

#include "fabric/fabric.hpp"
#include "geometry/box.hpp"
#include "geometry/grid.hpp"
#include "muslin/calibrate.hpp"
#include "muslin/error.hpp"

namespace muslin {

std::string error_from(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

Fabric test_fabric(double bending_length, double warp_over_weft) {
  Fabric fabric = default_prior(0.15);
  const double rigidity = rigidity_for(bending_length, fabric.weight);
  fabric.bending = {.warp = rigidity * std::sqrt(warp_over_weft),
                    .weft = rigidity / std::sqrt(warp_over_weft)};
  return fabric;
}

void make_irregular(PinnedMesh& sheet, double spacing, Random& random) {
  Mesh& mesh = sheet.mesh;
  std::vector<Vec2> points(mesh.positions.size());
  std::ranges::transform(mesh.positions, points.begin(), from_above);
  const Box2 box = bounds(points);
  const int columns = static_cast<int>(std::ranges::count(points, box.low.y, &Vec2::y));
  const Vec2 uv_per_x = (mesh.uvs[1] - mesh.uvs[0]) / (points[1].x - points[0].x);
  const Vec2 uv_per_y{-uv_per_x.y, uv_per_x.x};
  mesh.triangles.clear();
  for (int i = 0; i < count(points); ++i) {
    if (i >= columns && i % columns > 0) {
      add_quad(mesh.triangles, {i - columns - 1, i - columns, i, i - 1}, random.below(2) == 0);
    }
    if (std::ranges::count(sheet.pinned, i) > 0) continue;
    const auto shift = [&](double value, double low, double high) {
      return value > low && value < high ? 0.3 * spacing * random.uniform(-1, 1) : 0;
    };
    const double x = shift(points[i].x, box.low.x, box.high.x);
    const double y = shift(points[i].y, box.low.y, box.high.y);
    mesh.positions[i] += {x, 0, -y};
    mesh.uvs[i] += x * uv_per_x + y * uv_per_y;
  }
}

std::vector<Vec2> wavy_outline(double mean_radius, double amplitude, int waves, Vec2 centre) {
  std::vector<Vec2> outline(2000);
  for (int i = 0; i < count(outline); ++i) {
    const double angle = 2 * pi * i / count(outline);
    outline[i] = centre + (mean_radius + amplitude * std::cos(waves * angle)) * direction_at(angle);
  }
  return outline;
}

double curvature_along(const Mesh& mesh, const Hessian& hessian,
                       const std::vector<double>& change) {
  double sum = 0;
  auto value = hessian.triangles.begin();
  for (const Triangle& triangle : mesh.triangles) {
    const auto unknowns = unknowns_of(triangle);
    for (int i = 0; i < element_size; ++i) {
      for (int j = 0; j <= i; ++j) {
        sum += (i == j ? 1 : 2) * *value++ * change[unknowns[i]] * change[unknowns[j]];
      }
    }
  }
  for (int i = 0; i < count(change); ++i) sum += hessian.diagonal[i] * square(change[i]);
  for (int vertex = 0; vertex < count(hessian.vertices); ++vertex) {
    sum += dot(position_part(change, vertex),
               hessian.vertices[vertex] * position_part(change, vertex));
  }
  for (const auto& [nodes, block] : hessian.blocks) {
    sum += 2 * dot(position_part(change, nodes.first), block * position_part(change, nodes.second));
  }
  for (const Hessian::Coupling& coupling : hessian.couplings) {
    Vec3 shift;
    for (int i = 0; i < 4; ++i) {
      if (coupling.vertices[i] < 0) continue;
      shift += coupling.weights[i] * position_part(change, coupling.vertices[i]);
    }
    sum += dot(shift, coupling.stiffness * shift);
  }
  for (const auto& [direction, stiffness] : hessian.rank_ones) {
    sum += stiffness * square(dot({direction.begin(), direction.end()}, change));
  }
  return sum;
}

}  // namespace muslin
