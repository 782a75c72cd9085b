#pragma once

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

/// Throws Error unless the whole word is a finite number.
double to_number(std::string_view word);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

std::string to_lower(std::string_view text);

/// From UTF-8, from UTF-16 with a byte order mark, or else from Latin-1.
std::string as_utf8(std::string_view bytes);

constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

/// "1 photo", "2 photos".
std::string counted(int number, std::string_view noun);

/// "; did you mean 'friction'?" if a choice is close to the word, or else a list of the choices.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace muslin
