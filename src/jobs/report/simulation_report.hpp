#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "jobs/report/still.hpp"

namespace muslin {

struct ReportedRun {
  std::string title;
  std::string subtitle;
  std::span<const std::string> cloths;      ///< Their names.
  std::span<const Inspection> inspections;  ///< By frame. There must be one.
  std::span<const std::string> warnings;
  /// None if that frame can no longer be read.
  std::function<std::optional<Still>(int frame)> still;
};

/// One self-contained HTML page, with curves of crossings and strain, and pictures of the worst
/// frames.
std::string simulation_report(const ReportedRun& run);

}  // namespace muslin
