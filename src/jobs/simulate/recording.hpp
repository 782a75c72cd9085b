#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "formats/checkpoint/checkpoint.hpp"
#include "jobs/simulate/playback.hpp"
#include "simulation/inspection/inspector.hpp"

namespace muslin {

/// Writes and inspects a simulator's frames, and writes the checkpoint from which an interrupted
/// run goes on.
class Recording {
 public:
  /// Keeps references.
  Recording(Simulator& simulator, OutputMeshes& outputs, Recorder& recorder, Checkpoint& run);

  /// Inspects the frames that an interrupted run wrote, unless its checkpoint has their record.
  void inspect_earlier_frames(std::vector<std::string>& warnings);

  /// Then calls `tell`. If that throws, as it does to cancel, the frames so far are kept.
  void add_frame(const std::function<void()>& tell);

  /// Of the frames so far. It lasts until the simulator advances.
  [[nodiscard]] Playback playback() const {
    return {simulator_.whole_model(), simulator_.state(), outputs_, recorder_, run_.rigids};
  }

 private:
  using Clock = std::chrono::steady_clock;

  void follow_rips();
  void save();

  Simulator& simulator_;
  OutputMeshes& outputs_;
  Recorder& recorder_;
  Checkpoint& run_;
  std::optional<Inspector> inspector_;
  Clock::time_point last_saved_ = Clock::time_point::min();
};

}  // namespace muslin
