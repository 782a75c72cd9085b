#include "solvers/realtime/hierarchy/stretch.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"
#include "muslin/fabric.hpp"
#include "solvers/realtime/hierarchy/capacity.hpp"

namespace muslin {
namespace {

constexpr double share_of_limit = 0.7;
constexpr double share_for_shear = 0.25;
constexpr double least_shrunken_area = 0.05;  // Averaging can squash a triangle at a sharp feature.
constexpr double allowed_stiffening = 0.03;   // Of a fold.

/// The strain of a chord when the cloth that it spans is pulled straight.
double slack_along(const Level& level, const Triangle& triangle, Vec3 direction) {
  double sine_squared = 0;
  double doubled = 0;  // Gas opens cloth that is folded on itself, as at a pillow's edge.
  for (const int vertex : triangle) {
    const Level::Properties& properties = level.particles[vertex].properties;
    sine_squared += (1 - properties.inflation) * dot(direction, properties.normals * direction) / 3;
    doubled = std::max(doubled, 0.8 * properties.inflation - norm(properties.outward));
  }
  return 1 / std::sqrt(std::max(1 - sine_squared, 0.1)) - 1 + doubled;
}

/// With the area in place of each stiffness. Nothing, if the triangle cannot serve.
std::optional<Stretch> shape_of(const Level& level, int index) {
  const Triangle& triangle = level.mesh.triangles[index];
  const auto corners = gather(level.rest, triangle);
  const double area = norm(area_vector(gather(level.mesh.positions, triangle)));
  const double shrunken = norm(area_vector(corners));
  if (is_clamped(level, triangle) || shrunken <= least_shrunken_area * area) return std::nullopt;
  const Vec3 normal = area_vector(corners) / shrunken;
  const auto [weft, warp] = grain_in_plane(normal, level.faces[index].warp);
  const RestFrame at_rest(level.faces[index].prestrain, normal, warp);
  Stretch stretch{
      .corners = triangle,
      .stiffness = at_rest.area_ratio() * Vec3{area, area, area},
      .slack = {slack_along(level, triangle, weft), slack_along(level, triangle, warp)}};
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = at_rest(corners[previous(i)] - corners[next(i)]);
    stretch.slopes[i] = Vec2{-edge.y, edge.x} / (2 * at_rest.area_ratio() * shrunken);
  }
  return stretch;
}

/// A fold of curvature k shortens a chord of length h by the strain (k h)^2 / 8. Resisting that
/// must cost little beside bending it, for a fold whose radius is the bending length.
double firmness_of(const Level& level, const Triangle& triangle, double stiffness) {
  double longest = 0;
  double rigidity = INFINITY;
  double weight = 0;
  for (int i = 0; i < 3; ++i) {
    longest = std::max(longest, norm(level.rest[triangle[i]] - level.rest[triangle[next(i)]]));
    const Level::Particle& corner = level.particles[triangle[i]];
    if (corner.pinned) continue;
    rigidity = std::min({rigidity, corner.properties.rigidity.x, corner.properties.rigidity.y});
    weight = std::max(weight, corner.mass / corner.area);
  }
  const double harmless = allowed_stiffening * 64 * rigidity *
                          square(bending_length(rigidity, weight)) / std::pow(longest, 4);
  return harmless < stiffness ? harmless / stiffness : 1;
}

/// For weft, warp or shear. A particle's first slot is along the weft, its second along the warp.
std::vector<Capacity::Load> loads_of(const std::vector<Stretch>& stretches, int kind) {
  std::vector<Capacity::Load> loads;
  loads.reserve(stretches.size() * (kind == 2 ? 6 : 3));
  for (int index = 0; index < count(stretches); ++index) {
    const Stretch& stretch = stretches[index];
    const auto gradient = [&](int corner, int direction) {
      const Vec2 slope = stretch.slopes[corner];
      if (kind == 2) return std::abs(direction == 0 ? slope.y : slope.x);
      return kind == direction ? std::abs(direction == 0 ? slope.x : slope.y) : 0;
    };
    double sum = 0;
    for (int i = 0; i < 6; ++i) sum += gradient(i / 2, i % 2);
    for (int i = 0; i < 6; ++i) {
      if (gradient(i / 2, i % 2) == 0) continue;
      loads.push_back({index, 2 * stretch.corners[i / 2] + i % 2,
                       stretch.stiffness.x * gradient(i / 2, i % 2) * sum});
    }
  }
  return loads;
}

/// Gives a shape the parts of the laws that follow what the face has borne.
void take_on(const Material& material, const Level::Face& face, Vec3 granted, Stretch& stretch) {
  const double area = stretch.stiffness.x;
  std::array<double, 3> stiffness{};
  for (int kind = 0; kind < 3; ++kind) {
    const double at_rest = component(face.stretch, kind);
    const Band band{component(face.borne, kind) / at_rest,
                    component(face.borne + granted, kind) / at_rest};
    stiffness[kind] = area * at_rest * band.overlap({0, 1});
    if (band.to == band.from || is_linear(material.laws[kind])) continue;
    stretch.springs[kind] = rescaled(part_of(material.laws[kind], band), 1, area * at_rest);
  }
  stretch.stiffness = {stiffness[0], stiffness[1], stiffness[2]};
  stretch.poisson = contractions(material);
}

}  // namespace

Vec3 full_stretch(const Level& level, const Level::Face& face) {
  const ByMode<Law>& laws = level.materials[face.material].laws;
  return {face.stretch.x * stiffness_bound(laws[0]), face.stretch.y * stiffness_bound(laws[1]),
          face.stretch.z * stiffness_bound(laws[2])};
}

std::vector<Stretch> bear_stretch(Level& level, StepPlan plan) {
  std::vector<Stretch> stretches;
  stretches.reserve(level.faces.size());
  std::vector<Level::Face*> faces;
  for (int index = 0; index < count(level.faces); ++index) {
    if (const auto stretch = shape_of(level, index)) {
      stretches.push_back(*stretch);
      faces.push_back(&level.faces[index]);
    }
  }

  Capacity capacity(level, 2, share_of_limit, plan.step);
  std::array<std::vector<Capacity::Load>, 3> loads;
  std::array<std::vector<double>, 3> wanted;
  for (int kind = 0; kind < 3; ++kind) {
    loads[kind] = loads_of(stretches, kind);
    std::vector<double> borne;
    for (const Level::Face* face : faces) {
      borne.push_back(component(face->load, kind));
      wanted[kind].push_back(component(full_stretch(level, *face) - face->borne, kind));
    }
    capacity.reserve(loads[kind], borne);
  }
  const double gain = gain_of_damping(plan.damping_steps) * square(1 + largest_contraction(level));
  const std::vector<double> shear = capacity.grant(loads[2], wanted[2], gain, share_for_shear);
  const std::vector<double> weft = capacity.grant(loads[0], wanted[0], gain);
  const std::vector<double> warp = capacity.grant(loads[1], wanted[1], gain);

  for (int index = 0; index < count(stretches); ++index) {
    Stretch& stretch = stretches[index];
    const Vec3 granted{weft[index], warp[index], shear[index]};
    take_on(level.materials[faces[index]->material], *faces[index], granted, stretch);
    faces[index]->borne += granted;
    faces[index]->load += gain * granted;
    stretch.firmness = firmness_of(level, stretch.corners, std::max(granted.x, granted.y));
  }
  std::erase_if(stretches, [](const Stretch& stretch) {
    return norm(stretch.stiffness) == 0 && std::ranges::all_of(stretch.springs, &Spring::is_linear);
  });
  return stretches;
}

}  // namespace muslin
