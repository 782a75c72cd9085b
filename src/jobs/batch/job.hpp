#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace muslin {

/// One run of the program. Paths are relative to the manifest's folder.
struct Job {
  /// In a word, it stands for the folder of the job's output.
  static constexpr std::string_view output_mark = "\1";

  std::string name;  ///< As the manifest has it.
  std::string stem;  ///< Of its files.
  std::vector<std::string> words;
  std::vector<std::filesystem::path> inputs;
  bool knows_its_inputs = true;    ///< Not if a reader failed before it had found them all.
  std::string hash;                ///< Of the stem, the words, the inputs and the version.
  std::vector<std::string> notes;  ///< The cells that mean nothing to its command.
  std::string error;               ///< Why it failed, or cannot run.
};

struct Outcome {
  int status = 0;
  std::string printed;  ///< JSON, if the program got that far.
};

/// What a runner is to do.
struct JobQueue {
  std::filesystem::path program;
  std::filesystem::path folder;  ///< Of the manifest.
  std::vector<const Job*> jobs;
  std::filesystem::path store;  ///< A job's output goes into scratch_of() there.
  std::function<void(int job, const Outcome&)> finish;  ///< Called from any thread.

  [[nodiscard]] std::filesystem::path scratch_of(const Job& job) const {
    return store / (job.hash + ".part");
  }
};

/// With a process for each thread.
void run_here(const JobQueue& queue);

/// Through a Python that has Dask. Throws Error if that cannot start.
void run_on_cluster(const JobQueue& queue, const std::string& scheduler, const std::string& python);

}  // namespace muslin
