#pragma once

#include <optional>
#include "formats/checkpoint/checkpoint.hpp"
#include "jobs/simulate/recorder.hpp"
#include "scene/prepared_scene.hpp"

namespace muslin {

/// What interrupted runs have left at an output. One with the same inputs goes on. One with others
/// is moved to a folder beside the checkpoint, and comes back when its inputs do.
class EarlierRun {
 public:
  struct Settings {
    bool must_go_on = false;  ///< A checkpoint that cannot serve is then thrown as an Error.
    /// Before format 3, a run of a scene in memory was known by temporary files. No fingerprint can
    /// match theirs, so such a run is taken on trust if it must go on.
    bool is_from_memory = false;
  };

  /// It only reads, and keeps a reference to the recorder.
  EarlierRun(const Recorder& recorder, std::uint64_t inputs, Settings settings);

  /// Moves a run of other inputs out of the way, and brings back one of these.
  void make_way(const PreparedScene& scene, std::vector<std::string>& warnings) const;

  std::optional<Checkpoint> checkpoint;  ///< From which to go on.

 private:
  [[nodiscard]] std::filesystem::path folder_for(std::uint64_t inputs) const;

  /// Takes the checkpoint at that path if it serves, and otherwise returns the reason.
  std::string try_to_take(const std::filesystem::path& path, std::uint64_t& its_inputs);

  const Recorder& recorder_;
  std::uint64_t inputs_;
  bool trusts_old_formats_;
  bool is_on_trust_ = false;
  std::uint64_t other_inputs_ = 0;  // Of the run that is in the way; 0 if they cannot be read.
  std::string obstacle_;            // Why that run cannot go on.
  bool is_set_aside_ = false;       // The run that goes on.
};

}  // namespace muslin
