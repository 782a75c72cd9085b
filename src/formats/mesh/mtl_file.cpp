#include "formats/mesh/mtl_file.hpp"
#include <fmt/core.h>
#include <algorithm>
#include <array>
#include "base/text.hpp"
#include "formats/files/output.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

bool is_file_of_kind(const fs::path& path, std::initializer_list<std::string_view> extensions) {
  std::error_code ignored;
  return std::ranges::count(extensions, extension_of(path)) > 0 &&
         fs::is_regular_file(path, ignored);
}

/// A line of an MTL file. Options come before a picture's name, which may have spaces.
std::string with_kept_picture(std::string_view line, const fs::path& folder,
                              const FileKeeper& keep) {
  constexpr std::array other_maps{"bump", "decal", "disp", "norm", "refl"};
  constexpr std::size_t most_words = 64;
  const std::vector<std::string_view> words = words_of(line);
  const std::string keyword = words.empty() ? "" : to_lower(words[0]);
  const bool is_map = keyword.starts_with("map_") || std::ranges::count(other_maps, keyword) > 0;
  for (std::size_t i = 1; is_map && i < std::min(words.size(), most_words); ++i) {
    const std::size_t start = words[i].data() - line.data();
    const fs::path path = path_from(folder, std::string(trim(line.substr(start))));
    if (is_file_of_kind(path, {".bmp", ".dds", ".exr", ".hdr", ".jpeg", ".jpg", ".png", ".tga",
                               ".tif", ".tiff", ".webp"})) {
      return std::string(line.substr(0, start)) + keep(path.filename(), read_bytes(path));
    }
  }
  return std::string(line);
}

std::string kept_library(std::string_view name, const fs::path& folder, const FileKeeper& keep) {
  const fs::path path = path_from(folder, std::string(name));
  if (!is_file_of_kind(path, {".mtl"})) return std::string(name);
  const std::string source = read_text(path, limits::table_bytes);
  std::string text;
  for (std::string_view left = source; !left.empty();) {
    text += with_kept_picture(take_line(left), path.parent_path(), keep) + '\n';
  }
  return keep(path.filename(), text);
}

}  // namespace

void pass_materials(PolyMesh& mesh, const fs::path& folder, const FileKeeper& keep) {
  for (std::string& statement : mesh.material_libraries) {
    // It is a list of names, or one with spaces as Blender writes it.
    const bool is_one = is_file_of_kind(path_from(folder, statement), {".mtl"});
    std::string kept;
    for (const std::string_view name :
         is_one ? std::vector<std::string_view>{statement} : words_of(statement)) {
      kept += (kept.empty() ? "" : " ") + kept_library(name, folder, keep);
    }
    statement = kept;
  }
}

void copy_materials(PolyMesh& mesh, const fs::path& from, const fs::path& to) {
  pass_materials(mesh, from, [&](const fs::path& name, const std::string& bytes) {
    fs::path copy = to / name;
    for (int number = 2; fs::exists(copy); ++number) {
      if (fs::is_regular_file(copy) && read_bytes(copy) == bytes) return copy.filename().string();
      copy = to / fmt::format("{}-{}{}", name.stem().string(), number, name.extension().string());
    }
    write_bytes(copy, bytes);
    return copy.filename().string();
  });
}

}  // namespace muslin
