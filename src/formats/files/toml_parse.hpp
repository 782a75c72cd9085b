#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

namespace muslin {

/// Throws Error with the file, the line and the column, and with advice on the usual slips.
toml::table parse_toml(std::string_view source, const std::string& file);

}  // namespace muslin
