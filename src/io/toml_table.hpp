#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/units.hpp"

namespace muslin {

/// A table of a TOML file. Whatever is wrong with it is thrown as an Error with file and line.
class TomlTable {
 public:
  static TomlTable parse(std::string_view text, const std::string& file);

  /// Refuses a file whose `format` is newer than this. One without that key has format 1.
  void check_format(int newest) const;

  /// Refuses any other key.
  void allow(std::initializer_list<std::string_view> keys) const;

  [[nodiscard]] TomlTable table(std::string_view key) const;
  [[nodiscard]] double quantity(std::string_view key, const Quantity& kind) const;
  [[nodiscard]] std::optional<double> optional_quantity(std::string_view key,
                                                        const Quantity& kind) const;
  [[nodiscard]] std::optional<std::string> optional_text(std::string_view key) const;

  /// Throws, at the key's line if it has one.
  [[noreturn]] void fail(std::string_view key, std::string_view message) const;

 private:
  struct Node;  // Keeps toml++ out of this header.
  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

}  // namespace muslin
