#include "solvers/realtime/hierarchy/level.hpp"

#include <map>

#include "base/statistics.hpp"
#include "geometry/spatial_order.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr double radius_over_spacing = 1.8;  // Between a grid's diagonal and two of its cells.
constexpr double least_reduction = 0.85;

void add(Level::Properties& sum, double weight, const Level::Properties& part) {
  sum.stretch += weight * part.stretch;
  sum.stretch_borne += weight * part.stretch_borne;
  sum.stretch_load += weight * part.stretch_load;
  sum.bending_load += weight * part.bending_load;
  sum.rigidity += weight * part.rigidity;
  sum.curl += weight * part.curl;
  sum.bending_borne += weight * part.bending_borne;
  sum.damping += weight * part.damping;
  sum.damping_borne += weight * part.damping_borne;
  sum.inflation += weight * part.inflation;
  sum.outward += weight * part.outward;
  sum.flatness += weight * part.flatness;
  sum.prestrain = sum.prestrain + weight * part.prestrain;
  sum.normals = sum.normals + weight * part.normals;
}

/// A thread has no forward and back.
void add_direction(Vec3& sum, Vec3 direction) {
  sum += std::copysign(1.0, dot(sum, direction)) * direction;
}

/// Adds some area of cloth to a particle's averages.
void absorb(Level::Particle& particle, double area, Vec3 warp,
            const Level::Properties& properties) {
  if (area <= 0) return;
  particle.area += area;
  Level::Properties mixed;
  add(mixed, 1 - area / particle.area, particle.properties);
  add(mixed, area / particle.area, properties);
  particle.properties = mixed;
  add_direction(particle.warp, area * warp);
}

/// Twice the last, or more if the piece's usual spacing calls for it.
std::vector<double> next_radii(const Level& fine) {
  const std::vector<int> pieces = pieces_of(fine.mesh);
  std::map<int, std::vector<double>> areas;
  for (int vertex = 0; vertex < count(pieces); ++vertex) {
    const Level::Particle& particle = fine.particles[vertex];
    const Mat3& prestrain = particle.properties.prestrain;  // Radii are measured on the given mesh.
    const double area_ratio = 1 + (prestrain[0].x + prestrain[1].y + prestrain[2].z) / 3;
    areas[pieces[vertex]].push_back(particle.area / area_ratio);
  }
  for (auto& [piece, own] : areas) {
    std::erase(own, 0.0);
    own = {own.empty() ? 0 : quantile(own, 0.5)};
  }
  std::vector<double> radii(pieces.size());
  for (int vertex = 0; vertex < count(pieces); ++vertex) {
    radii[vertex] =
        std::max(2 * fine.radii[vertex], radius_over_spacing * std::sqrt(areas[pieces[vertex]][0]));
  }
  return radii;
}

/// The fine particles' properties, with the stretch stiffness that their faces have now taken on.
std::vector<Level::Properties> properties_of(const Level& fine) {
  std::vector<Level::Particle> averages(fine.particles.size());
  for (int index = 0; index < count(fine.faces); ++index) {
    const Triangle& triangle = fine.mesh.triangles[index];
    const Level::Face& face = fine.faces[index];
    if (is_clamped(fine, triangle)) continue;
    const double area = norm(area_vector(gather(fine.mesh.positions, triangle)));
    for (const int vertex : triangle) {
      absorb(averages[vertex], area, face.warp,
             {.stretch = face.stretch, .stretch_borne = face.borne, .stretch_load = face.load});
    }
  }
  std::vector<Level::Properties> properties;
  for (int vertex = 0; vertex < count(averages); ++vertex) {
    Level::Properties& own = properties.emplace_back(fine.particles[vertex].properties);
    if (averages[vertex].area == 0) continue;
    own.stretch = averages[vertex].properties.stretch;
    own.stretch_borne = averages[vertex].properties.stretch_borne;
    own.stretch_load = averages[vertex].properties.stretch_load;
  }
  return properties;
}

void gather_particles(const Level& fine, Level& coarse) {
  const std::vector<Level::Properties> properties = properties_of(fine);
  for (int vertex = 0; vertex < count(properties); ++vertex) {
    const Level::Particle& part = fine.particles[vertex];
    const auto& [corners, weights] = coarse.ties[vertex];
    for (int i = 0; i < 3; ++i) {
      Level::Particle& whole = coarse.particles[corners[i]];
      absorb(whole, weights[i] * part.area, part.area > 0 ? part.warp / part.area : Vec3{},
             properties[vertex]);
      if (!part.pinned) whole.mass += weights[i] * part.mass;
    }
  }
  for (int vertex = 0; vertex < count(properties); ++vertex) {
    const auto& [corners, weights] = coarse.ties[vertex];
    for (int i = 0; i < 3; ++i) {
      const double weight = averaging_weight(fine, coarse, vertex, i);
      coarse.rest[corners[i]] += weight * fine.rest[vertex];
      coarse.particles[corners[i]].filtering += weight * weights[i];
    }
  }
}

Level::Face face_of(const Level& level, const Triangle& triangle) {
  Level::Face face{.material = level.particles[triangle[0]].material};
  for (const int vertex : triangle) {
    const Level::Particle& corner = level.particles[vertex];
    add_direction(face.warp, corner.warp);
    face.stretch += corner.properties.stretch / 3;
    face.borne += corner.properties.stretch_borne / 3;
    face.prestrain = face.prestrain + 1.0 / 3 * corner.properties.prestrain;
    face.load += corner.properties.stretch_load / 3;
  }
  return face;
}

}  // namespace

double largest_contraction(const Level& level) {
  double largest = 0;
  for (const Material& material : level.materials) {
    largest = std::max({largest, contractions(material).x, contractions(material).y});
  }
  return largest;
}

bool is_clamped(const Level& level, const Triangle& triangle) {
  return std::ranges::all_of(triangle, [&](int vertex) { return level.particles[vertex].pinned; });
}

double averaging_weight(const Level& fine, const Level& coarse, int particle, int corner) {
  const Tie& tie = coarse.ties[particle];
  const int vertex = tie.corners[corner];
  if (coarse.particles[vertex].pinned) {
    return coarse.sources[vertex] == particle ? tie.weights[corner] : 0;
  }
  if (fine.particles[particle].pinned) return 0;
  return tie.weights[corner] * fine.particles[particle].mass / coarse.particles[vertex].mass;
}

Level finest_level(const Model& model, std::span<const int> vertices,
                   const std::vector<bool>& pinned) {
  const Cut& cut = model.cut;
  Level level{.materials = model.materials, .radii = std::vector<double>(pinned.size())};
  for (const int vertex : vertices) level.rest.push_back(model.mesh.positions[vertex]);
  level.mesh.positions = level.rest;
  const std::vector<int> particles = inverse_of(vertices);
  for (const Triangle& triangle : model.mesh.triangles) {
    level.mesh.triangles.push_back(gather(particles, triangle));
  }
  const std::vector<Flexure> flexures = flexures_of(model.mesh, cut, level.materials);
  for (const bool is_pinned : pinned) level.particles.push_back({.pinned = is_pinned});
  for (int index = 0; index < count(cut.patches); ++index) {
    const Triangle& triangle = level.mesh.triangles[index];
    const Cut::Patch& patch = cut.patches[index];
    const auto corners = gather(level.rest, triangle);
    const RestTriangle& rest = model.rest[index];
    const Vec3 normal = normalized(area_vector(corners));
    const Level::Face& face = level.faces.emplace_back(
        Level::Face{.warp = normalized(thread_tangents(rest, corners)[1]),
                    .stretch = stretch_of(patch, level.materials),
                    .material = patch.fabric,
                    .prestrain = patch.is_prestrained() ? prestrain_of(rest, corners) : Mat3{}});
    const Level::Properties properties{.stretch = face.stretch,
                                       .rigidity = flexures[index].rigidity,
                                       .curl = flexures[index].curl,
                                       .damping = patch.damping,
                                       .inflation = 1.0 * std::abs(patch.outward),
                                       .outward = patch.outward * normal,
                                       .flatness = patch.rest == Cut::Rest::mesh ? 0.0 : 1.0,
                                       .normals = outer(normal, normal),
                                       .prestrain = face.prestrain};
    const bool clamped = is_clamped(level, triangle);
    for (int i = 0; i < 3; ++i) {
      Level::Particle& particle = level.particles[triangle[i]];
      particle.mass = model.masses[model.mesh.triangles[index][i]];
      particle.material = patch.fabric;
      particle.clamped = particle.clamped || clamped;
      absorb(particle, clamped ? 0 : rest.corner_areas[i], face.warp, properties);
    }
  }
  return level;
}

std::optional<Coarsening> coarsening_of(const Level& fine) {
  std::vector<bool> pinned;
  for (const Level::Particle& particle : fine.particles) pinned.push_back(particle.pinned);
  const std::vector<double> radii = next_radii(fine);
  Simplified simple = simplify(fine.mesh, radii, pinned);
  if (count(simple.sources) > least_reduction * count(radii)) return std::nullopt;
  return Coarsening{std::move(simple), radii};
}

Level coarser_level(const Level& fine, Coarsening coarsening) {
  Simplified simple = std::move(coarsening.simple);
  Level coarse{.mesh = std::move(simple.mesh),
               .rest = std::vector<Vec3>(simple.sources.size()),
               .materials = fine.materials,
               .ties = std::move(simple.ties),
               .sources = std::move(simple.sources)};
  for (const int source : coarse.sources) {
    const Level::Particle& own = fine.particles[source];
    coarse.particles.push_back(
        {.filtering = 0, .pinned = own.pinned, .clamped = own.clamped, .material = own.material});
    coarse.radii.push_back(coarsening.radii[source]);
  }
  gather_particles(fine, coarse);
  for (const Triangle& triangle : coarse.mesh.triangles) {
    coarse.faces.push_back(face_of(coarse, triangle));
  }
  return coarse;
}

}  // namespace muslin
