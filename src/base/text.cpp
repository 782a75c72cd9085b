#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>
#include <utility>

#include "base/math.hpp"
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
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  std::vector<std::string_view> words;
  for (const char* end = text.begin();;) {
    const char* start = std::find_if_not(end, text.end(), is_blank);
    if (start == text.end()) return words;
    end = std::find_if(start, text.end(), is_blank);
    words.emplace_back(start, end);
  }
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::size_t string_end(std::string_view text, std::size_t start) {
  const std::string triple(3, text[start]);
  const std::string_view quotes =
      text.substr(start, text.substr(start).starts_with(triple) ? 3 : 1);
  std::size_t at = start + quotes.size();
  while (at < text.size() && !text.substr(at).starts_with(quotes)) {
    at += text[at] == '\\' && quotes[0] == '"' ? 2 : 1;
  }
  return quotes.size() == 1 ? at : std::min(text.find_first_not_of(quotes[0], at), text.size()) - 1;
}

std::optional<double> try_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  if (word.find(',') != std::string_view::npos) return try_number(replace_all(word, ",", "."));
  double value = 0;
  const auto [end, status] = std::from_chars(word.begin(), word.end(), value);
  const bool is_number = status == std::errc() && end == word.end() && std::isfinite(value);
  return is_number ? std::optional(value) : std::nullopt;
}

double to_number(std::string_view word) {
  if (const std::optional<double> value = try_number(word)) return *value;
  throw Error(fmt::format("'{}' is not a number", word.substr(0, 40)));
}

bool may_separate_thousands(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && comma + 4 == number.size() && !number.starts_with('0');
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
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string counted(int number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
  const auto distance = [&](std::string_view choice) {
    constexpr std::size_t longest = 100;
    return edit_distance(to_lower(word.substr(0, longest)), to_lower(choice.substr(0, longest)));
  };
  const auto closest = std::ranges::min_element(choices, {}, distance);
  if (closest != choices.end() && distance(*closest) <= std::min(2, count(word) - 1)) {
    return fmt::format("; did you mean '{}'?", *closest);
  }
  return fmt::format("; expected one of: {}", fmt::join(choices, ", "));
}

int choose(std::string_view kind, std::string_view word,
           std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, to_lower(word));
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  throw Error(fmt::format("unknown {} '{}'{}", kind, word, suggest(word, choices)));
}

}  // namespace muslin
