#pragma once

#include <string>

namespace muslin {

/// In quotes.
std::string toml_string(std::string_view text);

/// With its end. Either part may be empty.
std::string toml_line(std::string_view content, std::string_view comment);

}  // namespace muslin
