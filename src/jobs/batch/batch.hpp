#pragma once

#include <optional>
#include "jobs/batch/manifest.hpp"
#include "muslin/progress.hpp"

namespace muslin {

struct BatchSettings {
  std::filesystem::path program;
  std::vector<JobKind> kinds;
  std::map<std::string, std::string> defaults;  ///< Flags for rows that give none.
  std::optional<std::string> scheduler;
  std::string python;  ///< That has Dask.
  Progress progress;
};

struct Batch {
  int done = 0;
  int kept = 0;  ///< Of those, from an earlier run.
  std::vector<std::string> failures;
  std::vector<std::string> warnings;
};

/// Fills the folder with each job's files, results.csv and index.html.
Batch run_batch(const std::filesystem::path& manifest, const std::filesystem::path& folder,
                const BatchSettings& settings);

}  // namespace muslin
