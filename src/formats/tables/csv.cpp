#include <fmt/core.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/tables/sheet.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// As in RFC 4180. Nothing, if a quote is not closed at the end of its cell.
std::optional<Rows> split_cells(std::string_view text, char separator) {
  Rows rows{{""}};
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string& cell = rows.back().back();
    const char c = text[i];
    if (quoted && text.substr(i).starts_with("\"\"")) {
      cell += text[++i];
    } else if (c == '"' && (quoted || trim(cell).empty())) {
      quoted = !quoted;
      const std::size_t next = text.find_first_not_of(' ', i + 1);
      if (!quoted && next < text.size() && text[next] != separator && text[next] != '\n') {
        return std::nullopt;
      }
    } else if (!quoted && c == separator) {
      rows.back().emplace_back();
    } else if (!quoted && c == '\n') {
      rows.push_back({""});
    } else {
      cell += c;
    }
  }
  return quoted ? std::nullopt : std::optional(std::move(rows));
}

/// How many rows it divides.
int rows_divided(const Rows& rows) {
  return std::ranges::count_if(rows, [](const auto& row) { return row.size() > 1; });
}

}  // namespace

Sheet parse_csv(std::string_view text, const std::string& file) {
  with_place(file, [&] {
    // Each cell ends at one of these. Half of them may be decimal commas.
    const auto ends = std::ranges::count_if(
        text, [](char c) { return c == ',' || c == ';' || c == '\t' || c == '\n'; });
    if (ends / 2 > static_cast<std::int64_t>(limits::cells.most)) {
      check_limit(static_cast<double>(ends), limits::cells);
    }
  });
  // Commas may be decimal ones, so they separate only where nothing else divides most rows.
  std::optional<Rows> best;
  int most = 0;
  for (const char separator : {'\t', ';', ','}) {
    std::optional<Rows> rows = split_cells(text, separator);
    if (!rows || (best && rows_divided(*rows) <= 1.9 * most)) continue;
    most = rows_divided(*rows);
    best = std::move(rows);
  }
  if (!best) {
    throw Error(fmt::format("{}: a quotation mark is not closed at the end of its cell", file));
  }
  return {file, std::move(*best)};
}

}  // namespace muslin
