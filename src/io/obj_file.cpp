#include "io/obj_file.hpp"

#include <fmt/format.h>

#include <iterator>

namespace muslin {

std::string obj_text(const Mesh& mesh) {
  std::string text = "# Written by Muslin, in metres, with Y up.\n";
  const auto out = std::back_inserter(text);
  for (const auto [x, y, z] : mesh.positions) {
    fmt::format_to(out, "v {:.9g} {:.9g} {:.9g}\n", x, y, z);
  }
  for (const auto [u, v] : mesh.uvs) fmt::format_to(out, "vt {:.9g} {:.9g}\n", u, v);
  for (const auto [a, b, c] : mesh.triangles) {
    if (mesh.uvs.empty()) {
      fmt::format_to(out, "f {} {} {}\n", a + 1, b + 1, c + 1);
    } else {
      fmt::format_to(out, "f {0}/{0} {1}/{1} {2}/{2}\n", a + 1, b + 1, c + 1);
    }
  }
  return text;
}

}  // namespace muslin
