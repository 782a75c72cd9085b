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

  [[nodiscard]] bool holds_number(int row, int column) const;

  /// Nothing for a blank, a dash or the like. A final "%" or "± 0.1" is dropped. Throws Error
  /// at any other text, and at a comma that could separate decimals or thousands.
  [[nodiscard]] std::optional<double> number(int row, int column) const;

  [[nodiscard]] Sheet transposed() const;

 private:
  std::string origin_;
  std::vector<std::vector<std::string>> cells_;
  int columns_ = 0;
  bool transposed_ = false;
  bool has_decimal_commas_ = false;
};

/// Separated by commas, semicolons or tabs. The text's lines end in '\n'.
Sheet parse_csv(std::string_view text, const std::string& file);

/// Each of its worksheets. A cell that is shown as a percentage is given as one.
std::vector<Sheet> parse_xlsx(std::string bytes, const std::string& file);

/// By what the file holds: the worksheets of XLSX, or the one table of CSV.
std::vector<Sheet> read_sheets(const std::filesystem::path& path);

}  // namespace muslin
