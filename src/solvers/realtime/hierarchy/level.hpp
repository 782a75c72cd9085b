#pragma once

#include <optional>
#include <vector>

#include "geometry/simplify.hpp"
#include "model/model.hpp"
#include "solvers/realtime/hierarchy/prestrain.hpp"

namespace muslin {

/// The cloth at one resolution, and how much of its stiffness the levels so far have taken on.
/// Triples are weft, warp, and shear or twist.
struct Level {
  struct Face {
    Vec3 warp;     ///< Of any length.
    Vec3 stretch;  ///< At rest, N/m.
    Vec3 borne;    ///< N/m
    Vec3 load;     ///< The same, with its gain.
    int material = 0;
    Mat3 prestrain{};
  };

  /// What is averaged from one level to the next.
  struct Properties {
    Vec3 stretch;
    Vec3 stretch_borne;
    Vec3 stretch_load;
    Vec3 rigidity;             ///< At rest, N*m.
    Vec2 curl;                 ///< 1/m
    double bending_borne = 0;  ///< A share of the rigidity.
    double bending_load = 0;   ///< The same, with its gain and that of the damping.
    double damping = 0;        ///< s
    double damping_borne = 0;  ///< s
    double inflation = 0;      ///< 1 where gas keeps it in its curved shape.
    Vec3 outward;              ///< The mean normal of such cloth.
    double flatness = 0;       ///< 1 where the cloth would lie flat, however it is curved.
    Mat3 normals{};            ///< The mean outer product of the finest level's.
    Mat3 prestrain{};
  };

  struct Particle {
    double mass = 0;       ///< kg
    double area = 0;       ///< Of the cloth that it stands for and that can move, m2.
    double filtering = 1;  ///< The share of a push on it that is still seen after averaging.
    bool pinned = false;
    bool clamped = false;  ///< It is a corner of a triangle with three pins.
    Vec3 warp;
    Properties properties;
    int material = 0;  ///< Whose laws it follows.
  };

  [[nodiscard]] bool is_coarse() const { return !ties.empty(); }

  Mesh mesh;               ///< On the surface as it was given.
  std::vector<Vec3> rest;  ///< Where the particles are then: the mean of the finer ones.
  std::vector<Material> materials;
  std::vector<Particle> particles;
  std::vector<Face> faces;
  std::vector<double> radii;  ///< Within which the simplifier left no other particle, m.

  // Of the finer level's particles, if there is one.
  std::vector<Tie> ties;
  std::vector<int> sources;
};

/// The model's vertices become particles in that order. `pinned` is by particle.
Level finest_level(const Model& model, std::span<const int> vertices,
                   const std::vector<bool>& pinned);

/// The shape of the next level. It does not depend on what the levels bear.
struct Coarsening {
  Simplified simple;
  std::vector<double> radii;  ///< By fine particle.
};

/// With about a quarter of the particles. Nothing, if hardly any can go.
std::optional<Coarsening> coarsening_of(const Level& fine);

Level coarser_level(const Level& fine, Coarsening coarsening);

/// Of one thread for a unit of the other's extension, in any of its materials.
double largest_contraction(const Level& level);

bool is_clamped(const Level& level, const Triangle& triangle);

/// The weight of a fine particle in the place of a corner of its tie. A pin stays with its source.
double averaging_weight(const Level& fine, const Level& coarse, int particle, int corner);

}  // namespace muslin
