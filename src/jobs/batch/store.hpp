#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace muslin {

// The store has a folder for each finished job, with its files, what it printed, and a digest of
// both. Users get copies, so nothing that they do to an output reaches the store.

/// Turns the folder that a job wrote into its entry in the store.
void keep_job(const std::filesystem::path& scratch, const std::filesystem::path& entry,
              const std::string& printed);

/// What the job printed. Nothing if there is no such entry, or if it has changed since it was kept.
std::optional<std::string> printed_by(const std::filesystem::path& entry);

/// Copies a job's files into the batch's folder, unless they are there, and returns their names.
std::vector<std::string> publish(const std::filesystem::path& from,
                                 const std::filesystem::path& folder);

}  // namespace muslin
