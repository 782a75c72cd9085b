#pragma once

#include <cstdint>

#include "accurate/cascade.hpp"
#include "drape/photo.hpp"
#include "muslin/drape.hpp"
#include "muslin/solver.hpp"

namespace muslin {

struct Drop {
  Drape drape;
  Mesh mesh;
  StaticReport report;
};

/// One fabric on one rig, ready to be dropped any number of times, from many threads.
class Drapemeter {
 public:
  Drapemeter(const Fabric& fabric, const Rig& rig, double resolution,
             Solver solver = Solver::accurate);

  /// Each seed and index has its own disturbance, the same at any resolution.
  [[nodiscard]] Drop drop(std::uint64_t seed, int index) const;

 private:
  [[nodiscard]] const Model& finest() const { return cascade_ ? cascade_->finest() : *model_; }
  StaticReport settle(std::uint64_t seed, int index, bool with_contact, Pose& pose) const;

  Rig rig_;
  std::optional<Cascade> cascade_;  // For the accurate solver.
  std::optional<Model> model_;      // For the realtime one.
  Surfaces surfaces_;
};

/// The spacing that gives any rig about 2,000 vertices.
double default_resolution(const Rig& rig);

/// The flat specimen with a smooth random ripple, under 1% of the overhang for each wave.
Pose disturbed_pose(const Model& model, const Rig& rig, std::uint64_t seed, int index);

/// A draped specimen from above, black on white, with the warp up the picture. Without a
/// scale, in m/px, it is 640 pixels wide.
Photo photograph(const Mesh& mesh, const Rig& rig, std::optional<double> scale = std::nullopt);

/// Throws Error if a photograph at that scale would be too small to measure, or huge.
void check_picture_scale(double scale, const Rig& rig);

/// Measures that photograph, so that simulated and real drapes are measured alike.
Drape measure_mesh(const Mesh& mesh, const Rig& rig);

}  // namespace muslin
