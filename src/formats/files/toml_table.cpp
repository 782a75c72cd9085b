#include "formats/files/toml_table.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/files/file.hpp"
#include "formats/files/in_memory.hpp"
#include "formats/files/toml_parse.hpp"
#include "muslin/error.hpp"

namespace muslin {

namespace {

double quantity_in(const toml::node& node, const std::string& name, const Quantity& kind) {
  return with_place(name, [&] {
    if (const auto text = node.value<std::string>()) return parse_quantity(*text, kind);
    if (!node.is_number()) throw Error(fmt::format("expected {}", kind.name));
    return parse_quantity(node.is_integer() ? fmt::format("{}", node.as_integer()->get())
                                            : fmt::format("{}", node.as_floating_point()->get()),
                          kind);
  });
}

void flatten(const toml::node& node, std::vector<const toml::node*>& leaves) {
  if (!node.is_array()) return leaves.push_back(&node);
  for (const toml::node& element : *node.as_array()) flatten(element, leaves);
}

void add_lines(const toml::node& node, const std::string& address,
               std::map<std::string, int>& lines) {
  if (node.source().begin.line == 0) return;
  lines[address] = static_cast<int>(node.source().begin.line);
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table) add_lines(value, key_within(address, key.str()), lines);
  } else if (node.is_array_of_tables()) {
    int index = 0;
    for (const toml::node& element : *node.as_array()) {
      add_lines(element, fmt::format("{}[{}]", address, index++), lines);
    }
  }
}

}  // namespace

struct TomlTable::Node {
  std::shared_ptr<const toml::table> document;
  const toml::table* table = nullptr;
  std::string file;
  std::string name;  // Empty for the whole document.
  bool in_array = false;
  std::string address;  // The name, with the index in each array.

  [[nodiscard]] std::string within() const {
    return name.empty() ? ""
                        : fmt::format(fmt::runtime(in_array ? " in [[{}]]" : " in [{}]"), name);
  }
  [[nodiscard]] std::string path_of(std::string_view key) const { return key_within(name, key); }
};

TomlTable TomlTable::from_file(const std::filesystem::path& path) {
  if (const auto document = find_in_memory<toml::table>(path)) {
    return TomlTable(std::make_shared<Node>(Node{document, document.get(), path, ""}));
  }
  return parse(read_text(path, limits::settings_bytes), path);
}

TomlTable TomlTable::parse(std::string_view source, const std::string& file) {
  const auto document = std::make_shared<const toml::table>(parse_toml(source, file));
  return TomlTable(std::make_shared<Node>(Node{document, document.get(), file, ""}));
}

void TomlTable::fail(std::string_view key, std::string_view message) const {
  const toml::node* place = node_->table->get(key);
  if (place == nullptr && node_->name.empty()) {
    throw Error(fmt::format("{}: {}", node_->file, message));
  }
  const auto line = (place != nullptr ? place : node_->table)->source().begin.line;
  if (line > 0) throw Error(fmt::format("{}:{}: {}", node_->file, line, message));
  throw Error(fmt::format("{}: {}: {}", node_->file, key_within(node_->address, key), message));
}

std::map<std::string, int> TomlTable::lines() const {
  std::map<std::string, int> found;
  for (const auto& [key, value] : *node_->table) add_lines(value, std::string(key.str()), found);
  return found;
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

void TomlTable::allow(std::span<const std::string_view> keys) const {
  for (const auto& entry : *node_->table) {
    const std::string_view key = entry.first.str();
    if (std::ranges::find(keys, key) != keys.end()) continue;
    fail(key, fmt::format("unknown key '{}'{}{}", key, node_->within(), suggest(key, keys)));
  }
}

TomlTable TomlTable::table(std::string_view key) const {
  Node child = *node_;
  child.name = node_->path_of(key);
  child.in_array = false;
  child.address = key_within(node_->address, key);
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
  return at(key, [&] { return quantity_in(*node, node_->path_of(key), kind); });
}

std::optional<std::string> TomlTable::optional_text(std::string_view key) const {
  const toml::node* node = node_->table->get(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string()) fail(key, fmt::format("{} must be text in quotes", node_->path_of(key)));
  return node->value<std::string>();
}

std::string TomlTable::text(std::string_view key) const {
  if (auto value = optional_text(key)) return *value;
  fail(key, fmt::format("missing key '{}'{}", key, node_->within()));
}

bool TomlTable::flag(std::string_view key, bool absent) const {
  if (!has(key)) return absent;
  if (const auto value = node_->table->get(key)->value_exact<bool>()) return *value;
  fail(key, fmt::format("{} must be true or false", node_->path_of(key)));
}

bool TomlTable::has(std::string_view key) const { return node_->table->contains(key); }

bool TomlTable::has_array(std::string_view key) const {
  return has(key) && node_->table->get(key)->is_array();
}

bool TomlTable::has_table(std::string_view key) const {
  return has(key) && node_->table->get(key)->is_table();
}

bool TomlTable::has_texts(std::string_view key) const {
  std::vector<const toml::node*> leaves;
  if (has(key)) flatten(*node_->table->get(key), leaves);
  return !leaves.empty() && leaves[0]->is_string();
}

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> names;
  for (const auto& entry : *node_->table) names.emplace_back(entry.first.str());
  return names;
}

int TomlTable::choice(std::string_view key, std::initializer_list<std::string_view> choices) const {
  if (!has(key)) return 0;
  const std::string written = text(key);
  return at(key, [&] { return choose(key, written, choices); });
}

std::string_view TomlTable::one_of(std::initializer_list<std::string_view> keys) const {
  const auto is_given = [&](std::string_view key) { return has(key); };
  if (std::ranges::count_if(keys, is_given) != 1) {
    fail("", fmt::format("expected exactly one of {}{}", fmt::join(keys, ", "), node_->within()));
  }
  return *std::ranges::find_if(keys, is_given);
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  std::vector<TomlTable> result;
  if (!has(key)) return result;
  const toml::array* array = node_->table->get_as<toml::array>(key);
  if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
    fail(key, fmt::format("'{0}' must be a list of tables: [[{1}]], or {0} = [{{ ... }}]", key,
                          node_->path_of(key)));
  }
  for (const toml::node& element : *array) {
    result.push_back(TomlTable(std::make_shared<Node>(
        Node{node_->document, element.as_table(), node_->file, node_->path_of(key), true,
             fmt::format("{}[{}]", key_within(node_->address, key), result.size())})));
  }
  return result;
}

std::vector<double> TomlTable::quantities(std::string_view key, int size,
                                          const Quantity& kind) const {
  if (!has(key)) fail(key, fmt::format("missing key '{}'{}", key, node_->within()));
  std::vector<const toml::node*> leaves;
  flatten(*node_->table->get(key), leaves);
  if (std::ssize(leaves) != size) {
    fail(key, fmt::format("{} needs {} numbers, not {}", node_->path_of(key), size, leaves.size()));
  }
  std::vector<double> values(size);
  for (int i = 0; i < size; ++i) {
    values[i] = at(key, [&] { return quantity_in(*leaves[i], node_->path_of(key), kind); });
  }
  return values;
}

std::vector<double> TomlTable::quantity_list(std::string_view key, const Quantity& kind) const {
  std::vector<const toml::node*> leaves;
  if (has(key)) flatten(*node_->table->get(key), leaves);
  return quantities(key, static_cast<int>(leaves.size()), kind);
}

std::vector<std::string> TomlTable::texts(std::string_view key) const {
  std::vector<const toml::node*> leaves;
  if (has(key)) flatten(*node_->table->get(key), leaves);
  std::vector<std::string> values;
  for (const toml::node* leaf : leaves) {
    if (!leaf->is_string()) fail(key, fmt::format("{} takes text in quotes", node_->path_of(key)));
    values.push_back(leaf->as_string()->get());
  }
  return values;
}

std::vector<Vec2> TomlTable::points(std::string_view key, const Quantity& first,
                                    const Quantity& second) const {
  const std::string name = node_->path_of(key);
  const auto is_pair = [](const toml::node& node) {
    return node.is_array() && node.as_array()->size() == 2;
  };
  const toml::array* array = node_->table->get_as<toml::array>(key);
  if (array == nullptr || !std::all_of(array->begin(), array->end(), is_pair)) {
    fail(key, fmt::format("{} must be a list of pairs: [[0, 0], ...]", name));
  }
  std::vector<Vec2> values;
  for (const toml::node& element : *array) {
    const toml::array& pair = *element.as_array();
    values.push_back(at(key, [&] {
      return Vec2{quantity_in(pair[0], name, first), quantity_in(pair[1], name, second)};
    }));
  }
  return values;
}

std::vector<int> TomlTable::whole_numbers(std::string_view key, int lowest, int highest) const {
  std::vector<const toml::node*> leaves;
  if (has(key)) flatten(*node_->table->get(key), leaves);
  std::vector<int> values;
  for (const toml::node* leaf : leaves) {
    const auto value = leaf->value_exact<std::int64_t>();
    if (!value || *value < lowest || *value > highest) {
      fail(key, fmt::format("{} takes whole numbers from {} to {}{}", node_->path_of(key), lowest,
                            highest, value ? fmt::format(", not {}", *value) : ""));
    }
    values.push_back(static_cast<int>(*value));
  }
  return values;
}

}  // namespace muslin
