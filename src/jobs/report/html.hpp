#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace muslin {

/// Text made safe for a page.
std::string escaped(std::string_view text);

std::string base64(std::string_view bytes);

/// Each row is plain text, and the first is the heading.
std::string table(std::span<const std::vector<std::string>> rows);

/// A figure in large type, with what it is above and a remark below.
std::string headline(std::string_view label, std::string_view figure, std::string_view remark);

/// Under a heading and an explanation. All three are markup.
std::string section(std::string_view title, std::string_view explanation, std::string_view content);

std::string block(std::string_view css_class, std::string_view content);

/// Each is plain text.
std::string warnings_of(std::span<const std::string> warnings);

/// A whole page that needs no other file.
std::string page(std::string_view title, std::string_view subtitle, std::string_view body);

}  // namespace muslin
