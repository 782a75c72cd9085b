#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace muslin {

std::string_view trim(std::string_view text);

/// The parts between separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The parts between spaces, tabs and ends of lines.
std::vector<std::string_view> words_of(std::string_view text);

/// Removes the first line from a text, and returns it without its end.
std::string_view take_line(std::string_view& text);

/// The index of the last quote of the TOML or JSON string that starts there.
std::size_t string_end(std::string_view text, std::size_t start);

/// A word that is all one finite number, with a decimal point or a decimal comma.
std::optional<double> try_number(std::string_view word);

/// Throws Error if it is none.
double to_number(std::string_view word);

/// Whether a number's comma could separate thousands, as in "1,250".
bool may_separate_thousands(std::string_view number);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// These know ASCII alone, so that no locale can change them.
std::string to_lower(std::string_view text);
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

/// "1 photo", "2 photos".
std::string counted(int number, std::string_view noun);

/// "; did you mean 'friction'?" if a choice is close to the word, or else a list of the choices.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

/// The index of the choice that a word names in any letter case. Throws Error, calling the word an
/// unknown `kind`, if there is none.
int choose(std::string_view kind, std::string_view word, std::span<const std::string_view> choices);

}  // namespace muslin
