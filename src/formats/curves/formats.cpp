#include "formats/curves/formats.hpp"
#include <fmt/core.h>
#include <charconv>
#include <utility>
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "formats/files/text_stream.hpp"
#include "muslin/error.hpp"

namespace muslin {

void CurveWriter::pass(const CurveStream& stream, std::span<const int> tiles, const Encoder& encode,
                       std::size_t skip) {
  const auto make = [&](int i) {
    std::string bytes;
    encode(stream.make(tiles[i]), tiles[i], bytes);
    return bytes;
  };
  parallel_in_order(count(tiles), make, [&](const std::string& bytes) {
    file.write(std::string_view(bytes).substr(std::exchange(skip, 0)));
    on_tile_();
  });
}

CurveSet set_named(std::string_view name) {
  const auto* set = std::ranges::find(curve_sets, to_lower(name), name_of);
  return set == curve_sets.end() ? CurveSet::warp : *set;
}

void append_numbers(std::string& out, std::initializer_list<float> numbers,
                    std::string_view separator) {
  std::array<char, 96> text;
  char* end = text.data();
  for (const float number : numbers) {
    if (end != text.data()) end = std::ranges::copy(separator, end).out;
    end = std::to_chars(end, text.end(), number).ptr;
  }
  out.append(text.data(), end);
}

void append_colour(std::string& out, Rgb colour, std::string_view separator) {
  for (const float level : {colour.r, colour.g, colour.b}) {
    const auto steps = static_cast<int>(std::lrint(level * 10000));
    const auto digit = [&](int place) { return static_cast<char>('0' + steps / place % 10); };
    const std::array text{digit(10000), '.', digit(1000), digit(100), digit(10), digit(1)};
    out.append(text.data(), text.size()).append(separator);
  }
  out.resize(out.size() - separator.size());
}

void for_each_line(const std::filesystem::path& path,
                   const std::function<bool(std::string_view)>& goes_on) {
  TextStream stream(path);
  std::string text;
  std::int64_t number = 0;
  for (bool has_more = true; has_more;) {
    const std::size_t unfinished = text.size();
    has_more = stream.read_into(text);
    if (has_more && text.find('\n', unfinished) == std::string::npos) continue;
    const std::size_t whole = has_more ? text.rfind('\n') + 1 : text.size();
    for (std::string_view lines(text.data(), whole); !lines.empty();) {
      try {
        ++number;
        if (!goes_on(take_line(lines))) return;
      } catch (const Error& error) {
        throw Error(fmt::format("line {}: {}", number, error.what()));
      }
    }
    text.erase(0, whole);
  }
}

}  // namespace muslin
