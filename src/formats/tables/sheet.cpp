#include "formats/tables/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/files/file.hpp"
#include "formats/tables/archive.hpp"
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

void Sheet::make_title(int row) {
  for (std::string& text : cells_[row]) {
    if (!text.empty()) titles_ += std::exchange(text, {}) + ' ';
  }
}

bool Sheet::is_blank(int row, int column) const {
  constexpr auto blanks = std::to_array<std::string_view>(
      {"", "-", "--", "–", "—", "/", "?", "na", "n/a", "n.a.", "nd", "n.d.", "nan"});
  return std::ranges::count(blanks, to_lower(bare(cell(row, column)))) > 0;
}

std::optional<double> Sheet::number(int row, int column) const {
  if (is_blank(row, column)) return std::nullopt;
  const std::string text = bare(cell(row, column));
  const std::optional<double> value = try_number(text);
  if (!value) {
    throw Error(fmt::format("{}: {}", place(row, column),
                            complaint_about_date(text).value_or(
                                fmt::format("'{}' is not a number", text.substr(0, 40)))));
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
  sheet.titles_ = titles_;
  return sheet;
}

std::vector<Sheet> read_sheets(const std::filesystem::path& path,
                               std::vector<std::string>& warnings) {
  std::string bytes = read_bytes(path, limits::table_bytes);
  if (is_archive(bytes) || extension_of(path) == ".xlsx") {
    return parse_xlsx(std::move(bytes), path, warnings);
  }
  if (bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error(path.string() + ": Excel's old binary format is not read; save it as CSV or XLSX");
  }
  const std::string text = as_text(std::move(bytes));
  check_utf8(text, path);
  return {parse_csv(text, path)};
}

std::optional<std::string> complaint_about_date(std::string_view cell) {
  // Its shape, with 0 for each run of digits and M for a month: from XLSX, and as CSV is saved.
  constexpr auto shapes = std::to_array<std::string_view>(
      {"0-0-0", "0-0-0 0:0", "0-0-0 0:0:0", "0/0/0", "0.0.0", "0-M", "0. M", "M-0", "M 0"});
  std::string shape;
  for (const char c : to_lower(cell)) {
    if (!is_digit(c) || !shape.ends_with('0')) shape += is_digit(c) ? '0' : c;
  }
  for (const std::string_view month : words_of("jan feb mar apr may jun jul aug sep oct nov dec")) {
    shape = replace_all(shape, month, "M");
  }
  if (std::ranges::count(shapes, shape) == 0) return std::nullopt;
  return fmt::format("the cell became a date, {}; format it as text, and type it again", cell);
}

}  // namespace muslin
