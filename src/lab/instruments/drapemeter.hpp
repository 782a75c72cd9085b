#pragma once

#include <cstdint>

#include "image/image.hpp"
#include "muslin/drape.hpp"
#include "muslin/solver.hpp"
#include "solvers/accurate/cascade.hpp"

namespace muslin {

struct Drop {
  Drape drape;
  Mesh mesh;
  StaticReport report;
};

/// One fabric on one rig.
struct Drapemeter {
  /// Each seed and index has its own disturbance and its own piece of the fabric, the same at any
  /// resolution.
  [[nodiscard]] Drop drop(std::uint64_t seed, int index, Face face = Face::up) const;

  Fabric fabric;
  Rig rig;
  double resolution = 0;
  Solver solver = Solver::accurate;
};

/// Drops are face up and face down in turn.
inline Face face_of_drop(int index) { return index % 2 == 0 ? Face::up : Face::down; }

/// The spacing that gives any rig about 2,000 vertices.
double default_resolution(const Rig& rig);

/// The flat specimen with a smooth random ripple, under 1% of the overhang for each wave.
Pose disturbed_pose(const StaticModel& model, const Rig& rig, std::uint64_t seed, int index);

struct Silhouette {
  Image image;
  double scale = 0;  ///< m/px
};

/// A draped specimen from above, black on white, with the warp up the picture. Without a
/// scale, in m/px, it is 640 pixels wide.
Silhouette photograph(const Mesh& mesh, const Rig& rig, std::optional<double> scale = std::nullopt);

/// Throws Error if a photograph at that scale would be too small to measure, or huge.
void check_picture_scale(double scale, const Rig& rig);

/// Measures that photograph, so that simulated and real drapes are measured alike.
Drape measure_mesh(const Mesh& mesh, const Rig& rig);

}  // namespace muslin
