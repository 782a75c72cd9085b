#include "formats/tables/number_format.hpp"
#include <fmt/core.h>
#include <algorithm>
#include <chrono>
#include <cmath>
#include "base/text.hpp"

namespace muslin {
namespace {

/// The part for positive numbers, without literal text, colours and locales.
std::string symbols_of(std::string_view code) {
  std::string symbols;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    if (code[at] == '"' || code[at] == '[') {
      at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
    } else if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else {
      symbols += code[at];
    }
  }
  return replace_all(to_lower(symbols), "general", "");
}

std::string date_text(std::int64_t serial, bool counts_from_1904) {
  using namespace std::chrono;
  // The system of 1900 counts a 29 February that never was, as day 60.
  const sys_days origin =
      counts_from_1904 ? sys_days(1904y / 1 / 1) : sys_days(1899y / 12 / (serial < 60 ? 31 : 30));
  const year_month_day date(origin + days(serial));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

}  // namespace

NumberFormat::NumberFormat(std::string_view code) {
  const std::string symbols = symbols_of(code);
  const auto has_any = [&](const char* letters) {
    return symbols.find_first_of(letters) != std::string::npos;
  };
  is_percentage_ = has_any("%");
  has_time_ = has_any("hs");
  has_date_ = has_any("yd") || (has_any("m") && !has_time_);
  constexpr std::size_t longest = 30;
  if (symbols.size() > longest || symbols.find_first_not_of("0.") != std::string::npos) return;
  least_digits_ = static_cast<int>(std::min(symbols.find('.'), symbols.size()));
  least_decimals_ = std::max(static_cast<int>(symbols.size()) - least_digits_ - 1, 0);
}

NumberFormat NumberFormat::built_in(int id) {
  const auto is_within = [id](int first, int last) { return id >= first && id <= last; };
  if (id == 2) return NumberFormat("0.00");
  if (is_within(9, 10)) return NumberFormat("0%");
  if (is_within(18, 21) || is_within(32, 33) || is_within(45, 47)) return NumberFormat("h:mm");
  if (id == 22) return NumberFormat("m/d/yy h:mm");
  // From 27 on, they are those of East Asia.
  return is_within(14, 17) || is_within(27, 36) || is_within(50, 58) ? NumberFormat("m/d/yy")
                                                                     : NumberFormat();
}

std::string NumberFormat::text_of(double value, bool counts_from_1904) const {
  constexpr double last_day = 2958465;  // 31 December 9999.
  if ((has_date_ || has_time_) && value >= 0 && value <= last_day) {
    const std::int64_t seconds = std::llround(86400 * value);
    std::string text = has_date_ ? date_text(seconds / 86400, counts_from_1904) : "";
    if (!has_time_) return text;
    const std::int64_t hours = has_date_ ? seconds / 3600 % 24 : seconds / 3600;
    text += fmt::format("{}{:02}:{:02}", has_date_ ? " " : "", hours, seconds / 60 % 60);
    return seconds % 60 == 0 ? text : fmt::format("{}:{:02}", text, seconds % 60);
  }
  if (is_percentage_) return fmt::format("{:.12g}%", 100 * value);
  // Spreadsheets keep 15 digits, but a whole number of 16 may be a code or a seed.
  std::string text = fmt::format("{:.{}g}", value, value == std::floor(value) ? 16 : 15);
  if (value < 0 || text.find('e') != std::string::npos) return text;
  const int digits = static_cast<int>(std::min(text.find('.'), text.size()));
  const int decimals = std::max(static_cast<int>(text.size()) - digits - 1, 0);
  if (decimals == 0 && least_decimals_ > 0) text += '.';
  return std::string(std::max(least_digits_ - digits, 0), '0') + text +
         std::string(std::max(least_decimals_ - decimals, 0), '0');
}

}  // namespace muslin
