#include "core/text.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <optional>
#include <utility>

#include "core/math.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

/// Levenshtein's: the fewest insertions, deletions and changes that turn one into the other.
int edit_distance(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    int diagonal = row[0]++;
    for (int j = 0; j < count(b); ++j) {
      const int best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trim(text)).empty()) {
    words.push_back(text.substr(0, text.find_first_of(" \t\r\n")));
    text.remove_prefix(words.back().size());
  }
  return words;
}

double to_number(std::string_view word) {
  double value = 0;
  const auto [end, status] =
      std::from_chars(word.begin() + (word.starts_with('+') ? 1 : 0), word.end(), value);
  if (status != std::errc() || end != word.end() || !std::isfinite(value)) {
    throw Error(fmt::format("'{}' is not a number", word.substr(0, 40)));
  }
  return value;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t found = 0; (found = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, found)).append(to);
    text.remove_prefix(found + from.size());
  }
  return result.append(text);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string as_utf8(std::string_view bytes) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  if (auto text = to_utf8(std::string(bytes), is_utf16 ? "UTF-16" : "UTF-8")) return *text;
  return to_utf8(std::string(bytes), "ISO-8859-1").value_or("");
}

std::string counted(int number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
  const auto distance = [&](std::string_view choice) {
    return edit_distance(to_lower(word), choice);
  };
  const auto closest = std::ranges::min_element(choices, {}, distance);
  if (closest != choices.end() && distance(*closest) <= std::min(2, count(word) - 1)) {
    return fmt::format("; did you mean '{}'?", *closest);
  }
  return fmt::format("; expected one of: {}", fmt::join(choices, ", "));
}

}  // namespace muslin
