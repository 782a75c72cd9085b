#pragma once

#include <optional>
#include "formats/checkpoint/checkpoint.hpp"
#include "scene/recorder.hpp"
#include "scene/scene.hpp"

namespace muslin {

/// What interrupted runs have left at an output. One with the same inputs goes on. One with others
/// is moved to a folder beside the checkpoint, and comes back when its inputs do.
class EarlierRun {
 public:
  /// It only reads, and keeps a reference to the recorder. If the run `must_go_on`, a checkpoint
  /// that cannot serve is thrown as an Error.
  EarlierRun(const Recorder& recorder, std::uint64_t inputs, bool must_go_on);

  /// Moves a run of other inputs out of the way, and brings back one of these.
  void make_way(const Scene& scene, std::vector<std::string>& warnings) const;

  std::optional<Checkpoint> checkpoint;  ///< From which to go on.

 private:
  [[nodiscard]] std::filesystem::path folder_for(std::uint64_t inputs) const;

  /// Takes the checkpoint at that path if it serves, and otherwise returns the reason.
  std::string try_to_take(const std::filesystem::path& path, std::uint64_t& its_inputs);

  const Recorder& recorder_;
  std::uint64_t inputs_;
  std::uint64_t other_inputs_ = 0;  // Of the run that is in the way; 0 if they cannot be read.
  std::string obstacle_;            // Why that run cannot go on.
  bool is_set_aside_ = false;       // The run that goes on.
};

}  // namespace muslin
