#pragma once

#include <span>
#include "jobs/batch/manifest.hpp"

namespace muslin {

/// What became of a job.
struct Entry {
  std::string error;  ///< Empty if it is done.
  std::vector<std::string> files;
  std::vector<std::pair<std::string, double>> figures;  ///< By their JSON keys, joined with '_'.
  std::vector<std::string> warnings;
};

/// The entries are by job.
std::string results_csv(const Manifest& manifest, std::span<const Entry> entries);
std::string catalogue_page(const std::string& title, const Manifest& manifest,
                           std::span<const Entry> entries);

}  // namespace muslin
