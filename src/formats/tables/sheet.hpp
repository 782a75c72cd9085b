#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace muslin {

/// The cells of a spreadsheet, as text. All rows are equally long.
class Sheet {
 public:
  /// `origin` names it in messages. Throws Error if it has too many cells.
  Sheet(std::string origin, std::vector<std::vector<std::string>> rows);

  [[nodiscard]] int rows() const { return static_cast<int>(cells_.size()); }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] const std::string& cell(int row, int column) const { return cells_[row][column]; }
  [[nodiscard]] const std::string& origin() const { return origin_; }

  /// "file.csv:3:2", as the cell lies in the file.
  [[nodiscard]] std::string place(int row, int column) const;

  /// "column" or "row": what one of its columns is in the file.
  [[nodiscard]] std::string_view column_noun() const { return transposed_ ? "row" : "column"; }

  /// The text of the rows that were made titles.
  [[nodiscard]] const std::string& titles() const { return titles_; }

  /// Moves a row's cells to the titles, and leaves it empty.
  void make_title(int row);

  [[nodiscard]] bool holds_number(int row, int column) const;

  /// Whether it is empty, a dash or the like.
  [[nodiscard]] bool is_blank(int row, int column) const;

  /// Nothing for a blank, a dash or the like. A final "%" or "± 0.1" is dropped. Throws Error
  /// at any other text, and at a comma that could separate decimals or thousands.
  [[nodiscard]] std::optional<double> number(int row, int column) const;

  [[nodiscard]] Sheet transposed() const;

 private:
  std::string origin_;
  std::string titles_;
  std::vector<std::vector<std::string>> cells_;
  int columns_ = 0;
  bool transposed_ = false;
  bool has_decimal_commas_ = false;
};

/// Separated by commas, semicolons or tabs. The text's lines end in '\n'.
Sheet parse_csv(std::string_view text, const std::string& file);

/// Each of its worksheets that is not hidden. Numbers are written as NumberFormat says.
std::vector<Sheet> parse_xlsx(std::string bytes, const std::string& file,
                              std::vector<std::string>& warnings);

/// By what the file holds: the worksheets of XLSX, or the one table of CSV.
std::vector<Sheet> read_sheets(const std::filesystem::path& path,
                               std::vector<std::string>& warnings);

/// A spreadsheet turns "1-24" or "3.5" into a date as it is typed. For a cell where no date
/// belongs, this gives the message that says so, if it holds one.
std::optional<std::string> complaint_about_date(std::string_view cell);

}  // namespace muslin
