#include "core/encoding.hpp"
#include <iconv.h>
#include <array>
#include <cerrno>
#include <cstdint>
#include <optional>
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

bool is_ascii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const char byte : bytes) bits |= byte;
  return bits < 0x80;
}

std::optional<std::string> converted(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(std::string("this system's C library cannot read ") + encoding);
  }
  std::string text;
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  do {
    std::array<char, 4096> block{};
    char* out = block.data();
    std::size_t out_left = block.size();
    errno = 0;
    iconv(converter, &in, &in_left, &out, &out_left);
    text.append(block.data(), out);
  } while (in_left > 0 && errno == E2BIG);
  iconv_close(converter);
  return in_left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

bool has_byte_order_mark(std::string_view bytes) {
  return bytes.starts_with(utf8_mark) || bytes.starts_with("\xff\xfe") ||
         bytes.starts_with("\xfe\xff");
}

std::string as_utf8(std::string bytes) {
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  if (is_ascii(bytes)) return bytes;
  for (const char* encoding : {has_byte_order_mark(bytes) ? "UTF-16" : "UTF-8", "WINDOWS-1252"}) {
    if (auto text = converted(bytes, encoding)) return std::move(*text);
  }
  return converted(bytes, "ISO-8859-1").value();  // It has the five bytes that Windows lacks.
}

std::string as_text(std::string bytes) {
  std::string text = as_utf8(std::move(bytes));
  if (text.find('\0') != std::string::npos) throw Error("not a text file");
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

}  // namespace muslin
