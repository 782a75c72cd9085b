#include "base/encoding.hpp"
#include <fmt/core.h>
#include <iconv.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <utility>
#include "base/place.hpp"
#include "base/text.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

thread_local std::optional<std::string> stated_encoding;

constexpr char stray_byte = '\xff';  // It occurs nowhere in UTF-8.
constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

// UTF-32's little-endian mark starts as UTF-16's does, so it comes first.
constexpr auto byte_order_marks = std::to_array<std::pair<std::string_view, const char*>>({
    {{"\xff\xfe\0\0", 4}, "UTF-32LE"},
    {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
    {utf8_mark, "UTF-8"},
});

/// To UTF-8, with `stray_byte` for each byte that the encoding does not have.
std::string converted(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(fmt::format("unknown encoding '{}'; `iconv -l` lists them", encoding));
  }
  std::string text;
  std::array<char, 4096> block{};
  char* in = const_cast<char*>(bytes.data());  // iconv only reads them.
  for (std::size_t in_left = bytes.size();;) {
    char* out = block.data();
    std::size_t out_left = block.size();
    const bool flushes = in_left == 0;  // Some encodings hold a letter back for its accent.
    errno = 0;
    iconv(converter, flushes ? nullptr : &in, &in_left, &out, &out_left);
    const bool is_stuck = in_left > 0 && errno != E2BIG;
    text.append(block.data(), out);
    if (flushes) break;
    if (!is_stuck) continue;
    text += stray_byte;
    ++in;
    --in_left;
  }
  iconv_close(converter);
  // glibc lets through the sequences beyond U+10FFFF, which Unicode has not got.
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    const std::string_view rest = std::string_view(text).substr(i);
    if (rest < "\xf4\x90" || rest[0] == stray_byte) continue;
    text[i] = stray_byte;
    while (i + 1 < text.size() && (text[i + 1] & 0xc0) == 0x80) text[++i] = stray_byte;
  }
  return text;
}

/// Of the first stray byte or zero byte; npos if there is none.
std::size_t first_fault(std::string_view text) {
  return std::min(converted(text, "UTF-8").find(stray_byte), text.find('\0'));
}

}  // namespace

StatedEncoding::StatedEncoding(std::optional<std::string> name) {
  if (name && name->empty()) throw Error("an encoding needs a name, such as windows-1252");
  if (name) converted("", *name);
  outer_ = std::exchange(stated_encoding, std::move(name));
}

StatedEncoding::~StatedEncoding() { stated_encoding = std::move(outer_); }

std::optional<std::string> StatedEncoding::current() { return stated_encoding; }

std::optional<std::string> encoding_of(std::string_view bytes) {
  for (const auto& [mark, encoding] : byte_order_marks) {
    if (bytes.starts_with(mark)) return encoding;
  }
  return stated_encoding && first_fault(bytes) != std::string::npos ? stated_encoding
                                                                    : std::nullopt;
}

std::string as_text(std::string bytes) {
  if (const auto encoding = encoding_of(bytes)) bytes = converted(bytes, *encoding);
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  unify_line_ends(bytes);
  return bytes;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

void check_utf8(std::string_view text) {
  const std::size_t fault = first_fault(text);
  if (fault == std::string::npos) return;
  if (text.find('\0') != std::string::npos) {
    throw Error(
        "not a text file, since it has zero bytes; UTF-16 without a byte-order mark needs "
        "--encoding utf-16le");
  }
  constexpr std::size_t context = 20;  // Bytes on either side.
  throw Error(fmt::format(
      "'{}' is not {}; save the file as UTF-8, or name its encoding, such as --encoding "
      "windows-1252",
      as_valid_utf8(text.substr(fault - std::min(fault, context), 2 * context)),
      stated_encoding ? "UTF-8 or " + *stated_encoding : "UTF-8"));
}

void check_utf8(std::string_view text, const std::string& file) {
  const std::size_t zero = text.find('\0');
  const std::size_t fault = zero != std::string::npos ? zero : first_fault(text);
  if (fault == std::string::npos) return;
  const std::string_view before = text.substr(0, fault);
  std::string_view rest = text.substr(before.rfind('\n') + 1);
  with_place(fmt::format("{}:{}", file, std::ranges::count(before, '\n') + 1),
             [&] { check_utf8(take_line(rest)); });
}

std::string as_valid_utf8(std::string_view text) {
  return replace_all(converted(text, "UTF-8"), {&stray_byte, 1}, "\ufffd");
}

}  // namespace muslin
