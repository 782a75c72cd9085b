#include "formats/files/toml_parse.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/place.hpp"
#include "base/text.hpp"

namespace muslin {
namespace {

/// With spaces in their place, so that stray bytes there stop nothing.
std::string without_comments(std::string_view source) {
  std::string text(source);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"' || text[at] == '\'') {
      at = string_end(text, at);
    } else if (text[at] == '#') {
      while (at < text.size() && text[at] != '\n') text[at++] = ' ';
    }
  }
  return text;
}

}  // namespace

toml::table parse_toml(std::string_view source, const std::string& file) {
  const std::string text = without_comments(source);
  check_utf8(text, file);
  with_place(file, [&] { check_nesting(text); });
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const auto [line, column] = error.source().begin;
    const std::string_view cause = error.description();
    const auto says = [&](std::string_view words) {
      return cause.find(words) != std::string::npos;
    };
    std::string_view advice;
    if ((says("expected a comment or whitespace") || says("decimal")) && !cause.ends_with("'.'")) {
      advice = "; a value with a unit or a decimal comma needs quotes";
    } else if (says("escape") || says("unicode scalar")) {
      advice = "; a path with backslashes needs 'single quotes'";
    }
    throw Error(fmt::format("{}:{}:{}: {}{}", file, line, column, error.description(), advice));
  }
}

}  // namespace muslin
