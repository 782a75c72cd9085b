#include <fmt/core.h>
#include "base/binary.hpp"
#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/mesh/mesh_file.hpp"

namespace muslin {
namespace {

constexpr std::size_t stl_header = 80;
constexpr std::size_t stl_facet = 50;

/// Binary files may start with "solid" too. In text, the bytes where they count their facets make a
/// number of millions.
bool is_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header + sizeof(std::uint32_t)) return false;
  bytes.remove_prefix(stl_header);
  const auto facets = take<std::uint32_t>(bytes);
  return bytes.size() >= stl_facet * facets;
}

std::vector<Vec3> text_corners(std::string_view text) {
  std::vector<Vec3> corners;
  bool has_ended = false;
  for (int line = 1; !text.empty(); ++line) {
    const std::vector<std::string_view> words = words_of(take_line(text));
    if (words.empty()) continue;
    has_ended = words[0] == "endsolid" || words[0] == "end";  // Some write "end solid".
    if (words[0] != "vertex") continue;
    with_place(fmt::format("line {}", line), [&] {
      if (words.size() < 4) throw Error("a vertex needs x, y and z");
      check_limit(count(corners) + 1, limits::vertices);
      corners.push_back({to_number(words[1]), to_number(words[2]), to_number(words[3])});
    });
  }
  if (corners.size() % 3 != 0 || !has_ended) throw Error("the file ends early, or is no STL");
  return corners;
}

std::vector<Vec3> binary_corners(std::string_view bytes) {
  bytes.remove_prefix(stl_header);
  const auto facets = take<std::uint32_t>(bytes);
  check_limit(3.0 * facets, limits::vertices);
  std::vector<Vec3> corners;
  for (std::size_t i = 0; i < facets; ++i) {
    std::string_view own = bytes.substr(stl_facet * i + 3 * sizeof(float));  // After the normal.
    for (int corner = 0; corner < 3; ++corner) {
      corners.push_back({take<float>(own), take<float>(own), take<float>(own)});
    }
  }
  return corners;
}

}  // namespace

PolyMesh parse_stl(std::string bytes) {
  PolyMesh mesh{.positions = is_binary_stl(bytes)
                                 ? binary_corners(bytes)
                                 : text_corners(to_lower(as_text(std::move(bytes))))};
  for (int first = 0; first < count(mesh.positions); first += 3) {
    mesh.faces.push_back({{first}, {first + 1}, {first + 2}});
  }
  return mesh;
}

}  // namespace muslin
