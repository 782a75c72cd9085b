#pragma once

#include <map>
#include <span>
#include "jobs/batch/job.hpp"

namespace muslin {

/// A command that a row may run.
struct JobKind {
  std::string name;                   ///< "calibrate", or "lab drape".
  std::string extension;              ///< Of its usual output; empty if it writes none.
  std::map<std::string, bool> flags;  ///< Whether each takes a value, by its name without dashes.
};

struct Manifest {
  std::filesystem::path folder;
  std::vector<Job> jobs;
  std::vector<std::string> note_headings;  ///< Of the columns that no command knows.
  std::vector<std::string> warnings;
};

/// From CSV or XLSX. A row that makes no sense gives a job with an error. The flags in `defaults`
/// are for rows that give none.
Manifest read_manifest(const std::filesystem::path& path, std::span<const JobKind> kinds,
                       const std::map<std::string, std::string>& defaults);

}  // namespace muslin
