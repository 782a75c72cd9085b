#pragma once

#include <string>
#include <string_view>

namespace muslin {

/// From UTF-8, from UTF-16 with a byte order mark, or else from Windows-1252.
std::string as_utf8(std::string bytes);

/// The same, with '\n' at the ends of lines. Throws Error if the bytes are not text.
std::string as_text(std::string bytes);

bool has_byte_order_mark(std::string_view bytes);

}  // namespace muslin
