#include "jobs/import/value_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/math.hpp"
#include "base/text.hpp"
#include "fabric/quantities.hpp"
#include "jobs/import/table_units.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr Quantity modulus{"an elastic modulus", "Pa", "MPa GPa", 1e3, 1e12};

/// What a heading names, before its instrument is known.
struct Named {
  std::string_view name;
  Grain thread = Grain::unstated;
  std::vector<std::string> rest;  // The words that may hold its unit.
  int number = 0;                 // After the symbol: a thread's or a replicate's.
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

/// Whether a word that could be a symbol is part of a unit: the grams of "G/M2", or degrees
/// Celsius.
bool is_unit_at(const Heading& heading, int index) {
  if (index == 0) return false;
  const std::string& word = heading.words[index];
  const std::string after =
      index + 1 < count(heading.words) ? to_lower(heading.words[index + 1]) : "";
  return word == "g" || (word == "G" && (after == "m2" || after == "cm" || after == "cm2")) ||
         (word == "C" && heading.words[index - 1] == "deg");
}

std::optional<Named> by_symbol(const Heading& heading) {
  for (int index = 0; index < count(heading.words) && !is_unit_at(heading, index); ++index) {
    const std::string& word = heading.words[index];
    Named named{.thread = heading.thread,
                .rest = {heading.words.begin() + index + 1, heading.words.end()}};
    std::optional<std::string_view> name = symbol_spelt(word);
    if (!name && (word.ends_with('1') || word.ends_with('2'))) {
      named.number = word.back() - '0';
      name = symbol_spelt(word.substr(0, word.size() - 1));
    }
    if (!name) continue;
    named.name = *name;
    return named;
  }
  return std::nullopt;
}

/// Moves the first lone digit out of the words of the unit.
void take_number(Named& named) {
  const auto is_digit_alone = [](const std::string& word) {
    return word.size() == 1 && is_digit(word[0]);
  };
  const auto number = std::ranges::find_if(named.rest, is_digit_alone);
  if (named.number > 0 || number == named.rest.end()) return;
  // After a unit, it is a power: "cm-1".
  if (number != named.rest.begin() && is_of_a_unit(*(number - 1))) return;
  named.number = (*number)[0] - '0';
  named.rest.erase(number);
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
  if (heading.has({"poisson", "poissons"})) return "poisson";
  const bool is_stress = heading.has({"pa", "kpa", "mpa", "gpa", "psi", "mm2"});
  const bool is_tensile =
      heading.has({"e", "modulus"}) && !heading.has({"compression", "compressive"});
  if (heading.has({"young", "youngs"}) || (is_stress && is_tensile)) return "modulus";
  return "";
}

/// Mistyped ones count, so that they are reported.
bool has_numbers(const Sheet& sheet, const Layout& layout, int column) {
  for (int row = layout.first_row; row < sheet.rows(); ++row) {
    if (sheet.cell(row, column).find_first_of("0123456789") <= 1) return true;
  }
  return false;
}

std::optional<Named> named_by(const Heading& heading) {
  if (heading.has({"sd", "std", "stdev", "cv", "deviation", "min", "max"})) return std::nullopt;
  std::optional<Named> named = by_symbol(heading);
  if (!named && !described(heading).empty()) {
    named = {described(heading), heading.thread, heading.words};
  }
  if (named) take_number(*named);
  return named;
}

std::optional<Named> named_at(const Sheet& sheet, const Layout& layout, int column) {
  return has_numbers(sheet, layout, column) ? named_by(layout.headings[column]) : std::nullopt;
}

/// Both instruments print 1 for the warp and 2 for the weft. But beside a thread's name, or where
/// there is a third, numbers count replicates.
Grain thread_of(const Named& named, const std::set<std::string_view>& with_a_third) {
  const bool has_name = named.thread != Grain::unstated && named.thread != Grain::mean;
  if (has_name || named.number == 0 || with_a_third.contains(named.name)) return named.thread;
  return named.number == 1 ? Grain::warp : Grain::weft;
}

std::set<std::string_view> names_with_a_third(const Sheet& sheet, const Layout& layout) {
  std::set<std::string_view> names;
  for (int column = 0; column < sheet.columns(); ++column) {
    const std::optional<Named> named = named_at(sheet, layout, column);
    if (named && named->number > 2) names.insert(named->name);
  }
  return names;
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
  if (key == "modulus") return modulus;
  if (key == "poisson") return quantities::poisson;
  return key == "thickness" ? quantities::thickness : lab_symbol(key).quantity;
}

bool is_used_on_bias(std::string_view key) {
  constexpr auto keys =
      std::to_array<std::string_view>({"kes.B", "fast.B", "fast.C", "modulus", "kes.G", "fast.G",
                                       "fast.EB5", "weight", "thickness"});
  return std::ranges::count(keys, key) > 0;
}

std::string_view value_named(const Heading& heading) {
  const std::optional<Named> named = named_by(heading);
  return named ? named->name : "";
}

int stiffness_columns(const Sheet& sheet, const Layout& layout) {
  constexpr auto names =
      std::to_array<std::string_view>({"B", "C", "G", "EB5", "EM", "WT", "E100", "modulus"});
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
  const std::set<std::string_view> with_a_third = names_with_a_third(sheet, layout);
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
      if (named->thread == Grain::bias && !is_used_on_bias(key)) continue;
      const Quantity& quantity = quantity_of(key);
      const std::optional<double> unit = unit_among(named->rest, quantity);
      if (!unit && key.find('.') == std::string_view::npos && !quantity.si_unit.empty()) {
        throw Error(fmt::format("it has no unit, and labs use several; add one, such as ({})",
                                usual_unit(quantity)));
      }
      if (!unit && !quantity.si_unit.empty()) {
        assumed.insert(fmt::format("{} in {}", named->name, quantity.si_unit));
      }
      std::string series = heading.text;
      if (named->number > 0) std::erase_if(series, is_digit);
      columns.push_back({index, key, thread_of(*named, with_a_third),
                         unit.value_or(unit_size(quantity.si_unit)), series, heading.says_mean});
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
