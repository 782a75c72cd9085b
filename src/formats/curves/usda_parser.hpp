#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace muslin {

/// The attributes and metadata of a prim or a stage at one time, with tuples and arrays flattened.
struct UsdPrim {
  struct Value {
    std::vector<float> numbers;
    std::vector<std::string> texts;  ///< Strings without their quotes, and any other word.
  };

  [[nodiscard]] std::span<const float> numbers(const std::string& key) const;
  [[nodiscard]] std::optional<double> number(const std::string& key) const;
  [[nodiscard]] std::string text(const std::string& key, const std::string& absent) const;

  std::string specifier;  ///< "def", "over" or "class".
  std::string type;
  std::string name;
  std::map<std::string, Value> values;
  /// The first and last time codes of each attribute that has several samples.
  std::map<std::string, std::pair<double, double>> spans;
};

/// Reads one layer of USD text, of any size, without composing it. `time_of` gets the stage, and
/// gives the time code at which samples are interpolated. `visit` gets the stage, a prim's
/// ancestors, and last the prim.
void parse_usda(const std::filesystem::path& path,
                const std::function<double(const UsdPrim&)>& time_of,
                const std::function<void(std::span<const UsdPrim>)>& visit);

}  // namespace muslin
