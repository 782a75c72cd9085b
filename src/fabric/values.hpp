#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "muslin/fabric.hpp"

namespace muslin {

/// One line of a fabric, as people read it.
struct FabricValue {
  std::string_view key;  ///< As in a file: "weight", "bending.warp".
  std::string text;      ///< With its usual unit.
};

/// The values that a fabric states, in the order of its file.
std::vector<FabricValue> values_of(const Fabric& fabric, int digits = 4);

/// Where each value came from, by key.
using Sources = std::map<std::string_view, std::string>;

}  // namespace muslin
