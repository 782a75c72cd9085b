#pragma once

#include <optional>
#include <string>
#include <string_view>
#include "muslin/encoding.hpp"

namespace muslin {

/// Nothing for bytes that need no conversion. Otherwise iconv's name for what their byte-order mark
/// says, or the stated encoding.
std::optional<std::string> encoding_of(std::string_view bytes);

/// As UTF-8 with '\n' at the ends of lines. Stray bytes remain, since they do no harm in a comment:
/// a reader checks the parts that it uses.
std::string as_text(std::string bytes);

/// Turns "\r\n" and '\r' into '\n'.
void unify_line_ends(std::string& text);

/// Throws Error at a stray byte or a zero byte, with the way to name an encoding.
void check_utf8(std::string_view text);

/// The same for a whole file, whose name and line start the message.
void check_utf8(std::string_view text, const std::string& file);

/// With U+FFFD for each stray byte. For text that is only shown, such as the name of a file.
std::string as_valid_utf8(std::string_view text);

}  // namespace muslin
