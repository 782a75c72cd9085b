#include <string_view>
#include <vector>

#include "formats/scene/reading.hpp"

namespace muslin {

void read_sheet(const TomlTable& table, std::string_view kind, Scene::Cloth& cloth) {
  const TomlTable sheet = table.table(kind);
  const auto resolution = sheet.optional_quantity("resolution", quantities::size);
  if (kind == "rectangle" || kind == "pillow") {
    sheet.allow({"size", "resolution", "center", "normal"});
    const std::vector<double> size = sheet.quantities("size", 2, quantities::size);
    const Scene::Rectangle side{{size[0], size[1]},
                                resolution,
                                read_point(sheet, "center"),
                                read_direction(sheet, "normal")};
    cloth.shape = side;
    if (kind == "pillow") cloth.shape = Scene::Pillow{side};
  } else if (kind == "sphere") {
    sheet.allow({"radius", "resolution", "center"});
    cloth.shape = Scene::Ball{sheet.quantity("radius", quantities::size), resolution,
                              read_point(sheet, "center")};
  } else if (kind == "disc") {
    sheet.allow({"radius", "resolution", "center", "normal"});
    cloth.shape = Scene::Disc{sheet.quantity("radius", quantities::size), resolution,
                              read_point(sheet, "center"), read_direction(sheet, "normal")};
  } else {
    sheet.allow({"from", "to", "radius", "resolution"});
    const std::vector<double> radii =
        sheet.quantities("radius", sheet.has_array("radius") ? 2 : 1, quantities::size);
    cloth.shape = Scene::Tube{read_vector(sheet, "from"),
                              read_vector(sheet, "to"),
                              {radii.front(), radii.back()},
                              resolution};
  }
}

}  // namespace muslin
