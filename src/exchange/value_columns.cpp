#include "exchange/value_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/math.hpp"
#include "core/text.hpp"
#include "exchange/table_units.hpp"
#include "fabric/quantities.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// What a heading names, before its instrument is known.
struct Named {
  std::string_view name;
  Grain thread = Grain::unstated;
  std::vector<std::string> rest;  // The words that may hold its unit.
};

std::optional<std::string_view> symbol_spelt(std::string_view word) {
  constexpr auto aliases =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"emt", "EM"},
                                                                    {"t0", "T"},
                                                                    {"to", "T"},
                                                                    {"w", "weight"},
                                                                    {"fm", "load"},
                                                                    {"hb", "2HB"},
                                                                    {"hg", "2HG"},
                                                                    {"hg5", "2HG5"}});
  const std::string lower = to_lower(word);
  for (const auto& [alias, name] : aliases) {
    if (alias == lower && word != "to") return name;
  }
  for (const LabSymbol& symbol : lab_symbols()) {
    if (to_lower(symbol.name()) == lower && lower != "load") return symbol.name();
  }
  return std::nullopt;
}

/// Both instruments print 1 for the warp and 2 for the weft.
std::optional<Named> by_symbol(const Heading& heading) {
  for (auto word = heading.words.begin(); word != heading.words.end(); ++word) {
    const bool is_unit_of_grams = *word == "g" && word != heading.words.begin();
    if (is_unit_of_grams) return std::nullopt;
    Named named{.thread = heading.thread, .rest = {word + 1, heading.words.end()}};
    std::string digit;
    std::optional<std::string_view> name = symbol_spelt(*word);
    if (!name && (word->ends_with('1') || word->ends_with('2'))) {
      digit = word->back();
      name = symbol_spelt(word->substr(0, word->size() - 1));
    } else if (name && !named.rest.empty() && named.rest[0].size() == 1) {
      digit = named.rest[0];
      if (digit == "1" || digit == "2") named.rest.erase(named.rest.begin());
    }
    if (!name) continue;
    if (digit == "1" || digit == "2") named.thread = digit == "1" ? Grain::warp : Grain::weft;
    named.name = *name;
    return named;
  }
  return std::nullopt;
}

std::string_view described(const Heading& heading) {
  const bool is_stiffness = heading.has({"rigidity", "stiffness", "modulus"});
  const bool bends = heading.has({"bending", "flexural"});
  if (heading.has({"weight", "mass", "gsm", "grammage", "areal"})) return "weight";
  if (heading.has({"thickness"}) && !heading.has({"surface"})) return "thickness";
  if (bends && heading.has({"length"})) return "C";
  if (bends && heading.has({"hysteresis"})) return "2HB";
  if (bends && is_stiffness) return "B";
  if (heading.has({"shear"}) && is_stiffness) return "G";
  return "";
}

/// Mistyped ones count, so that they are reported.
bool has_numbers(const Sheet& sheet, const Layout& layout, int column) {
  for (int row = layout.first_row; row < sheet.rows(); ++row) {
    if (sheet.cell(row, column).find_first_of("0123456789") <= 1) return true;
  }
  return false;
}

std::optional<Named> named_at(const Sheet& sheet, const Layout& layout, int column) {
  const Heading& heading = layout.headings[column];
  if (heading.has({"sd", "std", "stdev", "cv", "deviation", "min", "max"}) ||
      !has_numbers(sheet, layout, column)) {
    return std::nullopt;
  }
  std::optional<Named> named = by_symbol(heading);
  if (!named && !described(heading).empty()) {
    named = {described(heading), heading.thread, heading.words};
  }
  if (named && named->thread == Grain::bias && named->name != "EB5" && named->name != "G") {
    return std::nullopt;
  }
  return named;
}

std::vector<const LabSymbol*> symbols_called(std::string_view name) {
  std::vector<const LabSymbol*> found;
  for (const LabSymbol& symbol : lab_symbols()) {
    if (symbol.name() == name) found.push_back(&symbol);
  }
  return found;
}

/// The one instrument that the table's titles or its symbols leave, if there is one.
std::string instrument_of_table(const Sheet& sheet, const Layout& layout) {
  std::set<std::string> named;
  for (const std::string_view word : words_of(layout.titles)) {
    named.insert(Heading(word).instrument);
  }
  named.erase("");
  for (int column = 0; column < sheet.columns(); ++column) {
    const std::optional<Named> own = named_at(sheet, layout, column);
    const auto symbols = own ? symbols_called(own->name) : std::vector<const LabSymbol*>();
    if (symbols.size() == 1 && own->name != "T") named.emplace(symbols[0]->instrument());
  }
  return named.size() == 1 ? *named.begin() : "";
}

/// B and G are printed by both instruments, and mean different things.
std::string_view key_of(const Named& named, std::string_view instrument) {
  const std::vector<const LabSymbol*> symbols = symbols_called(named.name);
  if (symbols.size() < 2) return symbols.empty() ? named.name : symbols[0]->key;
  const std::string unit = to_lower(fmt::format("{}", fmt::join(named.rest, "")));
  const auto unit_has = [&](std::string_view part) { return unit.find(part) != std::string::npos; };
  if (instrument.empty() && (unit_has("deg") || unit_has("cm2"))) instrument = "kes";
  if (instrument.empty()) {
    throw Error(
        fmt::format("{} could be KES's or FAST's, which differ; put the instrument's name in "
                    "the heading, or give --instrument",
                    named.name));
  }
  return symbols[instrument == "kes" ? 0 : 1]->key;
}

}  // namespace

const Quantity& quantity_of(std::string_view key) {
  if (key == "weight") return quantities::weight;
  return key == "thickness" ? quantities::thickness : lab_symbol(key).quantity;
}

int stiffness_columns(const Sheet& sheet, const Layout& layout) {
  constexpr auto names =
      std::to_array<std::string_view>({"B", "C", "G", "EB5", "EM", "WT", "E100"});
  int found = 0;
  for (int column = 0; column < sheet.columns(); ++column) {
    const std::optional<Named> named = named_at(sheet, layout, column);
    if (named) found += std::ranges::count(names, named->name);
  }
  return found;
}

std::vector<ValueColumn> value_columns(const Sheet& sheet, const Layout& layout,
                                       std::string_view instrument,
                                       std::vector<std::string>& warnings) {
  std::string section =
      instrument.empty() ? instrument_of_table(sheet, layout) : std::string(instrument);
  std::vector<ValueColumn> columns;
  std::set<std::string> assumed;
  for (int index = 0; index < sheet.columns(); ++index) {
    const Heading& heading = layout.headings[index];
    const std::optional<Named> named = named_at(sheet, layout, index);
    if (!named && heading.words.empty() && !heading.instrument.empty()) {
      section = heading.instrument;
    }
    if (!named) continue;
    try {
      const std::string_view key =
          key_of(*named, heading.instrument.empty() ? section : heading.instrument);
      const Quantity& quantity = quantity_of(key);
      const std::optional<double> unit = unit_among(named->rest, quantity);
      if (!unit && key.find('.') == std::string_view::npos) {
        throw Error(fmt::format("it has no unit, and labs use several; add one, such as ({})",
                                usual_unit(quantity)));
      }
      if (!unit && !quantity.si_unit.empty()) {
        assumed.insert(fmt::format("{} in {}", named->name, quantity.si_unit));
      }
      columns.push_back({index, key, named->thread, unit.value_or(unit_size(quantity.si_unit))});
    } catch (const Error& error) {
      throw Error(fmt::format("{}: '{}': {}", sheet.place(layout.first_row - 1, index),
                              heading.text, error.what()));
    }
  }
  if (!assumed.empty()) {
    warnings.push_back(
        fmt::format("{}: headings without a unit are read as the instrument prints them: {}",
                    sheet.origin(), fmt::join(assumed, ", ")));
  }
  return columns;
}

}  // namespace muslin
