#include "formats/files/toml_text.hpp"
#include <fmt/core.h>
#include "base/encoding.hpp"
#include "base/text.hpp"

namespace muslin {

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : as_valid_utf8(text)) {
    if (c == '"' || c == '\\') result += '\\';
    result += is_control(c) ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return result + '"';
}

std::string toml_line(std::string_view content, std::string_view comment) {
  std::string remark = as_valid_utf8(comment);
  std::erase_if(remark, is_control);
  if (remark.empty()) return fmt::format("{}\n", content);
  if (content.empty()) return fmt::format("# {}\n", remark);
  return fmt::format("{:<21} # {}\n", content, remark);
}

}  // namespace muslin
