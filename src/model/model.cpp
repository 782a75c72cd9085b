#include "model/model.hpp"

#include <cassert>
#include <utility>

#include "geometry/triangle.hpp"
#include "model/pose.hpp"

namespace muslin {
namespace {

std::vector<double> lumped_masses(const Model& model) {
  std::vector<double> masses(model.vertices());
  for (int index = 0; index < count(model.rest); ++index) {
    const double weight = model.cut.fabrics[model.cut.patches[index].fabric].weight;
    for (int i = 0; i < 3; ++i) {
      masses[model.mesh.triangles[index][i]] += weight * model.rest[index].corner_areas[i];
    }
  }
  return masses;
}

}  // namespace

Model::Model(Mesh own_mesh, Cut own_cut)
    : mesh(std::move(own_mesh)),
      directors(pose_of(mesh).directors),
      cut(std::move(own_cut)),
      materials(materials_of(cut)),
      rest(rest_metric(mesh, cut)) {
  masses = lumped_masses(*this);
}

void Model::reconnect(Mesh ripped) {
  assert(ripped.triangles.size() == rest.size());
  const std::vector<Vec3> before_ripping = directors;
  directors.resize(ripped.positions.size());
  for (int index = 0; index < count(rest); ++index) {
    for (int i = 0; i < 3; ++i) {
      directors[ripped.triangles[index][i]] = before_ripping[mesh.triangles[index][i]];
    }
  }
  mesh = std::move(ripped);
  masses = lumped_masses(*this);
  for (Chamber& chamber : chambers) {
    const std::size_t before = chamber.enclosure.vertices.size();
    chamber.enclose(mesh.triangles);
    chamber.torn = chamber.torn || chamber.enclosure.vertices.size() > before;
  }
}

void Model::set_fabrics(std::vector<Fabric> fabrics) {
  assert(fabrics.size() == cut.fabrics.size());
  cut.fabrics = std::move(fabrics);
  materials = materials_of(cut);
  masses = lumped_masses(*this);
}

void Model::add_collider_points(int collider, double time, std::vector<Vec3>& points) const {
  const auto append = [&](std::span<const Vec3> own) {
    points.insert(points.end(), own.begin(), own.end());
  };
  const auto trajectory = trajectories.find(collider);
  if (trajectory == trajectories.end()) return append(surfaces.collider_points(collider));
  append(trajectory->second(time));
}

double extent(const Mesh& mesh) {
  const std::vector<Vec3>& positions = mesh.positions;
  double farthest = 0;
  for (const Vec3 position : positions) {
    farthest = std::max(farthest, norm(position - positions[0]));
  }
  return farthest;
}

}  // namespace muslin
