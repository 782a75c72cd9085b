#include "exchange/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/encoding.hpp"
#include "core/limits.hpp"
#include "core/math.hpp"
#include "core/place.hpp"
#include "core/text.hpp"
#include "exchange/archive.hpp"
#include "io/file.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// The part of a cell that may be a number.
std::string bare(std::string_view cell) {
  std::string text =
      replace_all(cell.substr(0, std::min(cell.find("±"), cell.find("+/-"))), "−", "-");
  text = trim(text);
  if (text.ends_with('%')) text.pop_back();
  return std::string(trim(text.starts_with('+') ? text.substr(1) : text));
}

}  // namespace

Sheet::Sheet(std::string origin, std::vector<std::vector<std::string>> rows)
    : origin_(std::move(origin)), cells_(std::move(rows)) {
  for (std::vector<std::string>& row : cells_) {
    for (std::string& text : row) {
      text = trim(replace_all(text, "\u00a0", " "));
      const std::string own = bare(text);
      has_decimal_commas_ |=
          own.find(',') != std::string::npos && !may_separate_thousands(own) && try_number(own);
    }
    while (!row.empty() && row.back().empty()) row.pop_back();
    columns_ = std::max(columns_, count(row));
  }
  with_place(origin_, [&] { check_limit(1.0 * this->rows() * columns_, limits::cells); });
  for (std::vector<std::string>& row : cells_) row.resize(columns_);
}

std::string Sheet::place(int row, int column) const {
  if (transposed_) std::swap(row, column);
  return fmt::format("{}:{}:{}", origin_, row + 1, column + 1);
}

bool Sheet::holds_number(int row, int column) const {
  return try_number(bare(cell(row, column))).has_value();
}

std::optional<double> Sheet::number(int row, int column) const {
  constexpr auto blanks = std::to_array<std::string_view>(
      {"", "-", "--", "–", "—", "/", "?", "na", "n/a", "n.a.", "nd", "n.d.", "nan"});
  const std::string text = bare(cell(row, column));
  if (std::ranges::count(blanks, to_lower(text)) > 0) return std::nullopt;
  const std::optional<double> value = try_number(text);
  if (!value) {
    throw Error(fmt::format("{}: '{}' is not a number", place(row, column), text.substr(0, 40)));
  }
  if (may_separate_thousands(text) && !has_decimal_commas_) {
    throw Error(fmt::format("{}: the comma in '{}' is ambiguous; use a decimal point",
                            place(row, column), text));
  }
  return value;
}

Sheet Sheet::transposed() const {
  std::vector<std::vector<std::string>> turned(columns_);
  for (const std::vector<std::string>& row : cells_) {
    for (int column = 0; column < columns_; ++column) turned[column].push_back(row[column]);
  }
  Sheet sheet(origin_, std::move(turned));
  sheet.transposed_ = !transposed_;
  return sheet;
}

std::vector<Sheet> read_sheets(const std::filesystem::path& path) {
  std::string bytes = read_bytes(path, limits::table_bytes);
  if (is_archive(bytes) || extension_of(path) == ".xlsx") return parse_xlsx(std::move(bytes), path);
  try {
    bytes = as_text(std::move(bytes));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}; save it as CSV or XLSX", path.string(), error.what()));
  }
  return {parse_csv(bytes, path)};
}

}  // namespace muslin
