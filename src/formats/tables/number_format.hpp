#pragma once

#include <string>
#include <string_view>

namespace muslin {

/// How a spreadsheet shows a number, as far as that bears on what the cell means.
class NumberFormat {
 public:
  NumberFormat() = default;

  /// From a format code, such as "0.0%" or "d-mmm" (ECMA-376 part 1, 18.8.31).
  explicit NumberFormat(std::string_view code);

  /// One of those that have a number and need no code (18.8.30).
  static NumberFormat built_in(int id);

  /// A date is written as in ISO 8601, and "007" keeps its zeros. No digit of a value is lost.
  [[nodiscard]] std::string text_of(double value, bool counts_from_1904) const;

 private:
  bool is_percentage_ = false;
  bool has_date_ = false;
  bool has_time_ = false;
  int least_digits_ = 0;  // Before the point.
  int least_decimals_ = 0;
};

}  // namespace muslin
