#pragma once

#include <vector>

#include "jobs/simulate/recorder.hpp"
#include "model/tearing/torn_model.hpp"
#include "scene/output_meshes.hpp"

namespace muslin {

/// The points of a model's surfaces: those of its cloth, and then its colliders' at that time.
std::vector<Vec3> with_colliders(std::vector<Vec3> cloth, const Model& model, double time,
                                 std::span<const RigidState> rigids);

/// Reads a run's earlier frames back from its output, as points of the simulated surfaces.
class Playback {
 public:
  /// Keeps references. The meshes and the recorder must have followed the present state.
  Playback(const Model& whole, const State& present, const OutputMeshes& outputs,
           const Recorder& recorder, std::span<const std::vector<RigidState>> rigids)
      : whole_(whole), present_(present), outputs_(outputs), recorder_(recorder), rigids_(rigids) {}

  /// With the tears that it had then.
  [[nodiscard]] TornModel model_in(int frame) const;

  /// Throws Error if that frame is no longer as it was written.
  [[nodiscard]] std::vector<Vec3> points_in(int frame) const;

 private:
  const Model& whole_;
  const State& present_;
  const OutputMeshes& outputs_;
  const Recorder& recorder_;
  std::span<const std::vector<RigidState>> rigids_;  // By frame, if there are any.
};

}  // namespace muslin
