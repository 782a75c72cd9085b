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

fs::path path_at(std::string_view line, std::size_t start, const fs::path& folder) {
  return path_from(folder, std::string(trim(line.substr(start))));
}

/// Where the name of a picture that exists begins, in a line of an MTL file. Options come before
/// the name, which may have spaces.
std::optional<std::size_t> picture_in(std::string_view line, const fs::path& folder) {
  constexpr std::array other_maps{"bump", "decal", "disp", "norm", "refl"};
  constexpr std::size_t most_words = 64;
  const std::vector<std::string_view> words = words_of(line);
  const std::string keyword = words.empty() ? "" : to_lower(words[0]);
  const bool is_map = keyword.starts_with("map_") || std::ranges::count(other_maps, keyword) > 0;
  for (std::size_t i = 1; is_map && i < std::min(words.size(), most_words); ++i) {
    const std::size_t start = words[i].data() - line.data();
    if (is_file_of_kind(path_at(line, start, folder),
                        {".bmp", ".dds", ".exr", ".hdr", ".jpeg", ".jpg", ".png", ".tga", ".tif",
                         ".tiff", ".webp"})) {
      return start;
    }
  }
  return std::nullopt;
}

std::string with_kept_picture(std::string_view line, const fs::path& folder,
                              const FileKeeper& keep) {
  const std::optional<std::size_t> start = picture_in(line, folder);
  if (!start) return std::string(line);
  const fs::path path = path_at(line, *start, folder);
  return std::string(line.substr(0, *start)) + keep(path.filename(), read_bytes(path));
}

/// It is a list of names, or one with spaces as Blender writes it.
std::vector<std::string_view> libraries_in(const std::string& statement, const fs::path& folder) {
  if (is_file_of_kind(path_from(folder, statement), {".mtl"})) return {statement};
  return words_of(statement);
}

void add_materials(const fs::path& library, std::map<std::string, BaseColour>& materials) {
  const std::string source = read_text(library, limits::table_bytes);
  BaseColour* material = nullptr;
  for (std::string_view left = source; !left.empty();) {
    const std::string_view line = trim(take_line(left));
    const std::vector<std::string_view> words = words_of(line);
    const std::string keyword = words.empty() ? "" : to_lower(words[0]);
    if (keyword == "newmtl") material = &materials[std::string(trim(line.substr(keyword.size())))];
    if (material == nullptr) continue;
    if (keyword == "kd" && words.size() >= 4) {
      const auto level = [&](int i) {
        return static_cast<float>(try_number(words[i]).value_or(1));
      };
      material->colour = {level(1), level(2), level(3)};
    } else if (const auto start = picture_in(line, library.parent_path());
               start && keyword == "map_kd") {
      material->picture = path_at(line, *start, library.parent_path());
    }
  }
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
    std::string kept;
    for (const std::string_view name : libraries_in(statement, folder)) {
      kept += (kept.empty() ? "" : " ") + kept_library(name, folder, keep);
    }
    statement = kept;
  }
}

std::map<std::string, BaseColour> read_base_colours(const PolyMesh& mesh, const fs::path& folder) {
  std::map<std::string, BaseColour> materials;
  for (const std::string& statement : mesh.material_libraries) {
    for (const std::string_view name : libraries_in(statement, folder)) {
      const fs::path library = path_from(folder, std::string(name));
      if (is_file_of_kind(library, {".mtl"})) add_materials(library, materials);
    }
  }
  return materials;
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
