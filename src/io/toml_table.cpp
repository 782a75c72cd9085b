#include "io/toml_table.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "core/text.hpp"
#include "muslin/error.hpp"

namespace muslin {

struct TomlTable::Node {
  std::shared_ptr<const toml::table> document;
  const toml::table* table = nullptr;
  std::string file;
  std::string name;  // Empty for the whole document.

  [[nodiscard]] std::string within() const { return name.empty() ? "" : " in [" + name + "]"; }
  [[nodiscard]] std::string path_of(std::string_view key) const {
    return fmt::format("{}{}{}", name, name.empty() ? "" : ".", key);
  }
};

TomlTable TomlTable::parse(std::string_view text, const std::string& file) {
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    return TomlTable(std::make_shared<Node>(Node{document, document.get(), file, ""}));
  } catch (const toml::parse_error& error) {
    const auto [line, column] = error.source().begin;
    const bool after_number =
        error.description().find("expected a comment or whitespace") != std::string::npos ||
        error.description().find("decimal") != std::string::npos;
    throw Error(fmt::format("{}:{}:{}: {}{}", file, line, column, error.description(),
                            after_number ? "; a value with a unit needs quotes" : ""));
  }
}

void TomlTable::fail(std::string_view key, std::string_view message) const {
  const toml::node* place = node_->table->get(key);
  if (place == nullptr && node_->name.empty()) {
    throw Error(fmt::format("{}: {}", node_->file, message));
  }
  const auto line = (place != nullptr ? place : node_->table)->source().begin.line;
  throw Error(fmt::format("{}:{}: {}", node_->file, line, message));
}

void TomlTable::check_format(int newest) const {
  const toml::node* node = node_->table->get("format");
  if (node == nullptr) return;
  const std::int64_t format = node->value_exact<std::int64_t>().value_or(0);
  if (format < 1) fail("format", fmt::format("format must be a whole number, such as {}", newest));
  if (format > newest) {
    fail("format",
         fmt::format("format {} needs a newer Muslin; this one reads up to {}", format, newest));
  }
}

void TomlTable::allow(std::initializer_list<std::string_view> keys) const {
  for (const auto& entry : *node_->table) {
    const std::string_view key = entry.first.str();
    if (std::ranges::find(keys, key) != keys.end()) continue;
    fail(key, fmt::format("unknown key '{}'{}{}", key, node_->within(), suggest(key, keys)));
  }
}

TomlTable TomlTable::table(std::string_view key) const {
  Node child = *node_;
  child.name = node_->path_of(key);
  if (!node_->table->contains(key)) fail(key, fmt::format("missing table [{}]", child.name));
  child.table = node_->table->get_as<toml::table>(key);
  if (child.table == nullptr) fail(key, fmt::format("'{}' must be a table: [{}]", key, child.name));
  return TomlTable(std::make_shared<Node>(std::move(child)));
}

double TomlTable::quantity(std::string_view key, const Quantity& kind) const {
  if (const auto value = optional_quantity(key, kind)) return *value;
  fail(key, fmt::format("missing key '{}'{}: {}, in {}", key, node_->within(), kind.name,
                        usual_unit(kind)));
}

std::optional<double> TomlTable::optional_quantity(std::string_view key,
                                                   const Quantity& kind) const {
  const toml::node* node = node_->table->get(key);
  if (node == nullptr) return std::nullopt;
  try {
    if (const auto text = node->value<std::string>()) return parse_quantity(*text, kind);
    if (!node->is_number()) throw Error(fmt::format("expected {}", kind.name));
    return parse_quantity(node->is_integer() ? fmt::format("{}", node->as_integer()->get())
                                             : fmt::format("{}", node->as_floating_point()->get()),
                          kind);
  } catch (const Error& error) {
    fail(key, fmt::format("{}: {}", node_->path_of(key), error.what()));
  }
}

std::optional<std::string> TomlTable::optional_text(std::string_view key) const {
  const toml::node* node = node_->table->get(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string()) fail(key, fmt::format("{} must be text in quotes", node_->path_of(key)));
  return node->value<std::string>();
}

}  // namespace muslin
