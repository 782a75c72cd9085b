#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "collision/surfaces.hpp"
#include "model/cord.hpp"
#include "model/gas.hpp"
#include "model/pin.hpp"
#include "model/proxy.hpp"
#include "model/rest_metric.hpp"
#include "model/rigid.hpp"
#include "muslin/fabric.hpp"

namespace muslin {

inline constexpr double default_friction = 0.3;
inline constexpr double default_damping = 0.02;  ///< s

/// That cloth keeps from other things, m.
inline double default_gap(const Fabric& fabric) {
  return std::max(fabric.thickness.value_or(0), 0.001);
}

/// Where a collider's points are at a time, m.
using Trajectory = std::function<std::vector<Vec3>(double time)>;

/// All the cloth of a scene, and what holds and touches it. A step does not change it.
struct Model {
  /// Cloth alone, which has no surfaces yet. Throws Error if a triangle has no area.
  Model(Mesh own_mesh, Cut own_cut);
  Model(const Mesh& own_mesh, const Fabric& fabric)
      : Model(own_mesh, whole_cut(own_mesh, fabric)) {}

  /// Takes a ripped mesh, whose triangles are the same pieces of cloth.
  void reconnect(Mesh ripped);

  /// Cuts the same triangles from other fabrics.
  void set_fabrics(std::vector<Fabric> fabrics);

  /// Appends the points that a collider has at that time, if no program moves it.
  void add_collider_points(int collider, double time, std::vector<Vec3>& points) const;

  /// In which its cords all lose their slack, s.
  [[nodiscard]] double closing_time() const;

  /// The sine by which a corner's director leans along the edge to another corner, at rest.
  [[nodiscard]] double rest_sine(int triangle, int near, int far) const;

  [[nodiscard]] int vertices() const { return count(mesh.positions); }
  [[nodiscard]] bool is_body(int collider) const {
    return std::ranges::any_of(
        rigids, [&](const Rigid& own) { return own.collider == collider && !own.is_jaw(); });
  }
  [[nodiscard]] bool is_carried(int cloth) const { return proxy && proxy->carries[cloth]; }

  Mesh mesh;  ///< As it was given. It has the curvature at rest, where the cut asks for that.
  std::vector<Vec3> directors;  ///< Of that mesh as it was whole.
  Cut cut;
  std::vector<Material> materials;  ///< By fabric.
  std::vector<RestTriangle> rest;   ///< By triangle.
  std::vector<double> masses;       ///< By vertex, kg.
  Vec3 gravity{0, -standard_gravity, 0};
  std::vector<Chamber> chambers;
  std::vector<Pin> pins;
  std::vector<Cord> cords;
  Surfaces surfaces;  ///< Of the cloth and the colliders as they start, after untangling.
  std::map<int, Trajectory> trajectories;  ///< By collider; one that stands still has none.
  std::vector<Rigid> rigids;               ///< In the order of their colliders.
  std::shared_ptr<const Proxy> proxy;      ///< If any cloth has one. Then none can tear.
  bool starts_settled = false;             ///< Its first state has had time to come to rest.
};

/// The largest distance between the first vertex and another.
double extent(const Mesh& mesh);

}  // namespace muslin
