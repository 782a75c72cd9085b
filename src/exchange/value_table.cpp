#include "exchange/value_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/math.hpp"
#include "exchange/value_columns.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// One that calls itself so, or else the first that holds neither values nor directions.
std::optional<int> name_column(const Sheet& sheet, const Layout& layout,
                               std::span<const ValueColumn> values) {
  std::optional<int> first;
  for (int column = 0; column < sheet.columns(); ++column) {
    const std::string& cell = sheet.cell(layout.first_row, column);
    if (cell.empty() || thread_named(cell) != Grain::unstated ||
        std::ranges::count(values, column, &ValueColumn::index) > 0) {
      continue;
    }
    if (layout.headings[column].has({"name", "fabric", "sample", "code", "id", "specimen"})) {
      return column;
    }
    if (!first && (column < values[0].index || !sheet.holds_number(layout.first_row, column))) {
      first = column;
    }
  }
  return first;
}

/// A value without a direction fills only what a directed one has not.
void store(const ValueColumn& column, Grain thread, double value, const std::string& place,
           Imported& imported) {
  const bool is_own = column.key == "weight" || column.key == "thickness";
  const bool is_directed = !is_own && (thread == Grain::warp || thread == Grain::weft);
  std::string name(column.key);
  if (is_directed) name += thread == Grain::warp ? ".warp" : ".weft";
  const auto [earlier, is_new] = imported.places.emplace(name, place);
  if (!is_new && is_own) return;
  if (!is_new) {
    throw Error(fmt::format("{}: '{}' already has {}, at {}", place, imported.fabric.name, name,
                            earlier->second));
  }
  if (column.key == "weight") imported.fabric.weight = value;
  if (column.key == "thickness") imported.fabric.thickness = value;
  if (is_own) return;
  Reading& reading = imported.record.values[column.key];
  if (thread == Grain::warp || (!is_directed && !reading.warp)) reading.warp = value;
  if (thread == Grain::weft || (!is_directed && !reading.weft)) reading.weft = value;
}

void read_row(const Sheet& sheet, int row, std::span<const ValueColumn> columns, Grain thread,
              Imported& imported) {
  for (const ValueColumn& column : columns) {
    const std::optional<double> number = sheet.number(row, column.index);
    if (!number) continue;
    const std::string place = sheet.place(row, column.index);
    check_plausible(fmt::format("{}: {}", place, column.key), *number * column.unit,
                    quantity_of(column.key));
    store(column, column.thread == Grain::unstated ? thread : column.thread, *number * column.unit,
          place, imported);
  }
}

/// Takes a final "warp" or "weft" off a name.
Grain take_thread(std::string& name) {
  const std::size_t last = name.find_last_of(" _-");
  const Grain thread =
      last == std::string::npos ? Grain::unstated : thread_named(name.substr(last + 1));
  if (thread != Grain::warp && thread != Grain::weft) return Grain::unstated;
  name.resize(last);
  return thread;
}

std::vector<Imported> read_rows(const Sheet& sheet, const Layout& layout,
                                std::string_view instrument, std::vector<std::string>& warnings) {
  const std::vector<ValueColumn> columns = value_columns(sheet, layout, instrument, warnings);
  const std::optional<int> names = name_column(sheet, layout, columns);
  std::vector<Imported> fabrics;
  for (int row = layout.first_row; row < sheet.rows(); ++row) {
    const auto has_number = [&](const ValueColumn& own) {
      return sheet.holds_number(row, own.index);
    };
    std::string name = names ? sheet.cell(row, *names) : "";
    const bool is_summary = thread_named(name) == Grain::mean || name == "SD";
    if (is_summary || std::ranges::none_of(columns, has_number)) continue;
    const Grain in_name = take_thread(name);
    const Grain thread = in_name == Grain::unstated ? thread_of_row(sheet, row) : in_name;
    const bool goes_on = !fabrics.empty() && thread != Grain::unstated &&
                         (name == fabrics.back().fabric.name || name.empty()) &&
                         (names || thread != Grain::warp);
    if (!goes_on) {
      fabrics.push_back({.fabric = {.name = name}, .place = sheet.place(row, names.value_or(0))});
    }
    read_row(sheet, row, columns, thread, fabrics.back());
  }
  return fabrics;
}

}  // namespace

std::vector<Imported> read_value_table(const Sheet& sheet, std::string_view instrument,
                                       std::vector<std::string>& warnings) {
  const Sheet turned = sheet.transposed();
  const Layout by_rows(sheet);
  const Layout by_columns(turned);
  // Fabrics may be called A, B and C, so a reading that finds a weight too counts for more.
  const auto merit = [](const Sheet& own, const Layout& layout) {
    const int found = stiffness_columns(own, layout);
    const auto is_weight = [](const Heading& heading) {
      return heading.has({"weight", "mass", "w", "gsm"});
    };
    return found > 0 && std::ranges::any_of(layout.headings, is_weight) ? found + 2 : found;
  };
  const int in_rows = merit(sheet, by_rows);
  const int in_columns = merit(turned, by_columns);
  if (in_rows + in_columns == 0) return {};
  return in_rows >= in_columns ? read_rows(sheet, by_rows, instrument, warnings)
                               : read_rows(turned, by_columns, instrument, warnings);
}

}  // namespace muslin
