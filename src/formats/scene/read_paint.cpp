#include <algorithm>
#include <filesystem>
#include <vector>

#include "fabric/quantities.hpp"
#include "formats/picture/picture_file.hpp"
#include "formats/scene/reading.hpp"

namespace muslin {
namespace {

Scene::Paint::Map read_map(const std::filesystem::path& file) {
  const Picture picture = read_picture(file, Levels::data);
  Scene::Paint::Map map{.width = picture.width};
  map.levels.reserve(picture.pixels.size());
  for (const Rgb pixel : picture.pixels) {
    map.levels.push_back(std::clamp(luminance(pixel), 0.0F, 1.0F));
  }
  return map;
}

}  // namespace

std::vector<Scene::Paint> read_paint(const TomlTable& table, const std::filesystem::path& folder) {
  std::vector<Scene::Paint> coats;
  for (const TomlTable& coat : table.tables("paint")) {
    coat.allow(
        {"group", "box", "color", "map", "weights", "stretch", "bending", "friction", "stiffness"});
    Scene::Paint& paint = coats.emplace_back(
        Scene::Paint{.stretch = coat.optional_quantity("stretch", quantities::stiffening),
                     .bending = coat.optional_quantity("bending", quantities::stiffening),
                     .friction = coat.optional_quantity("friction", quantities::friction),
                     .stiffness = coat.optional_quantity("stiffness", quantities::pin_stiffness)});
    const std::string_view kind = coat.one_of({"group", "box", "color", "map", "weights"});
    if (kind == "group") {
      paint.mask = coat.text(kind);
    } else if (kind == "box") {
      paint.mask = read_box(coat);
    } else if (kind == "color") {
      paint.mask = static_cast<Scene::Paint::Color>(
          coat.choice(kind, {"red", "green", "blue", "alpha", "grey"}));
    } else if (kind == "map") {
      const std::filesystem::path file = path_from(folder, coat.text(kind));
      paint.mask = coat.at(kind, [&] { return read_map(file); });
    } else {
      paint.mask = coat.quantity_list(kind, quantities::mask_weight);
    }
  }
  return coats;
}

}  // namespace muslin
