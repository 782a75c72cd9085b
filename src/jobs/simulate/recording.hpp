#pragma once

#include <chrono>
#include <functional>

#include "formats/checkpoint/checkpoint.hpp"
#include "jobs/simulate/recorder.hpp"
#include "scene/output_meshes.hpp"

namespace muslin {

/// Writes a simulator's frames, and the checkpoint from which an interrupted run goes on.
class Recording {
 public:
  /// Keeps references.
  Recording(Simulator& simulator, OutputMeshes& outputs, Recorder& recorder, Checkpoint& run);

  /// Then calls `tell`. If that throws, as it does to cancel, the frames so far are kept.
  void add_frame(const std::function<void()>& tell);

 private:
  using Clock = std::chrono::steady_clock;

  void follow_rips();
  void save();

  Simulator& simulator_;
  OutputMeshes& outputs_;
  Recorder& recorder_;
  Checkpoint& run_;
  Clock::time_point last_saved_ = Clock::time_point::min();
};

}  // namespace muslin
