#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <filesystem>
#include "muslin/fabric.hpp"

namespace muslin {

struct ImportSettings {
  std::optional<double> weight;     ///< For fabrics that have none, kg/m2.
  std::string instrument;           ///< "kes" or "fast": keep its values alone. Empty for both.
  std::optional<std::string> only;  ///< The name of the one fabric to keep.
  std::optional<Fabric> base;       ///< To which curves are added.
};

struct Import {
  struct Entry {
    Fabric fabric;
    std::string file_name;  ///< Safe, and unlike the others'.
    std::string heading;    ///< For its file.
  };

  std::vector<Entry> entries;
  std::vector<std::string> warnings;
};

/// Reads tables of KES or FAST values, tables of curves and U3M records. Values under one name
/// join, and curves join the only fabric.
Import import_fabrics(std::span<const std::string> paths, const ImportSettings& settings);

/// To a folder, or one fabric to a .toml file. Returns the file of each entry.
std::vector<std::filesystem::path> write_import(const Import& import,
                                                const std::filesystem::path& path);

}  // namespace muslin
