#pragma once

#include <functional>
#include <string>
#include "jobs/import/heading.hpp"

namespace muslin {

/// Whether a row holds a statistic of other rows.
enum class Summary {
  none,
  possible,  ///< A fabric could be called so too: "CV" is viscose.
  certain,
  mean,
};

/// What one cell says of its row.
struct CellLabel {
  std::string name;
  Grain thread = Grain::unstated;
  Summary summary = Summary::none;
};

/// Takes directions, statistics and replicates' numbers off the end of a cell: "Poplin warp 2",
/// "Poplin mean", "Std. dev. (n=3)". A statistic must stand alone or follow the name of a known
/// fabric, so that "Air Max" and "SD-2" remain names.
CellLabel read_label(const std::string& cell,
                     const std::function<bool(const std::string&)>& is_fabric = {});

/// "2", "#2" or "Test 2".
bool counts_replicates(const std::string& cell);

}  // namespace muslin
