#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <filesystem>
#include <map>
#include "base/units.hpp"
#include "muslin/error.hpp"
#include "muslin/vector.hpp"

namespace muslin {

/// "cloth[0].pins", from "cloth[0]" and "pins". Either may be empty.
inline std::string key_within(const std::string& table, std::string_view key) {
  return table + (table.empty() || key.empty() ? "" : ".") + std::string(key);
}

/// A table of a TOML file. Whatever is wrong with it is thrown as an Error with file and line.
class TomlTable {
 public:
  static TomlTable parse(std::string_view source, const std::string& file);
  static TomlTable from_file(const std::filesystem::path& path);

  /// Refuses a file whose `format` is newer than this. One without that key has format 1.
  void check_format(int newest) const;

  /// The line of each key within it, such as "cloth[0].pins[1].box". None for a table in memory.
  [[nodiscard]] std::map<std::string, int> lines() const;

  /// Refuses any other key.
  void allow(std::span<const std::string_view> keys) const;
  void allow(std::initializer_list<std::string_view> keys) const { allow(std::span(keys)); }

  [[nodiscard]] TomlTable table(std::string_view key) const;
  [[nodiscard]] double quantity(std::string_view key, const Quantity& kind) const;
  [[nodiscard]] std::optional<double> optional_quantity(std::string_view key,
                                                        const Quantity& kind) const;
  [[nodiscard]] std::optional<std::string> optional_text(std::string_view key) const;

  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key, bool absent) const;
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool has_array(std::string_view key) const;
  [[nodiscard]] bool has_table(std::string_view key) const;
  [[nodiscard]] bool has_texts(
      std::string_view key) const;  ///< One, or an array that starts with one.
  [[nodiscard]] std::vector<std::string> keys() const;

  /// The index of the choice that the key's text names; 0 if it is absent.
  [[nodiscard]] int choice(std::string_view key,
                           std::initializer_list<std::string_view> choices) const;

  /// The only one of these keys that the table has.
  [[nodiscard]] std::string_view one_of(std::initializer_list<std::string_view> keys) const;

  /// An array of tables; empty if it is absent.
  [[nodiscard]] std::vector<TomlTable> tables(std::string_view key) const;

  /// An array of that many values, in which inner arrays are flattened.
  [[nodiscard]] std::vector<double> quantities(std::string_view key, int size,
                                               const Quantity& kind) const;
  /// An array of any length, in which inner arrays are flattened; or one value.
  [[nodiscard]] std::vector<double> quantity_list(std::string_view key, const Quantity& kind) const;

  /// An array of texts, or one text; empty if it is absent.
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;

  /// An array of pairs.
  [[nodiscard]] std::vector<Vec2> points(std::string_view key, const Quantity& first,
                                         const Quantity& second) const;
  [[nodiscard]] std::vector<int> whole_numbers(std::string_view key, int lowest, int highest) const;

  /// Runs an action, and puts the key's place before the message of any Error.
  // NOLINTNEXTLINE(modernize-use-nodiscard): an action may return nothing.
  auto at(std::string_view key, const auto& action) const {
    try {
      return action();
    } catch (const Error& error) {
      fail(key, error.what());
    }
  }

  /// Throws, at the key's line if it has one.
  [[noreturn]] void fail(std::string_view key, std::string_view message) const;

 private:
  struct Node;  // Keeps toml++ out of this header.
  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

}  // namespace muslin
