#include "muslin/files.hpp"
#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "formats/curves/curve_file.hpp"
#include "formats/fabric/fabric_file.hpp"
#include "formats/files/file.hpp"
#include "formats/files/output.hpp"
#include "formats/files/toml_table.hpp"
#include "formats/files/toml_text.hpp"
#include "formats/picture/codecs.hpp"
#include "formats/picture/picture_file.hpp"
#include "module.hpp"
#include "muslin/error.hpp"

namespace muslin::python {
namespace {

/// With its comments, if it has a file; and with its name, which that file may leave unsaid.
std::string text_of_fabric(const std::filesystem::path& path,
                           const std::optional<std::string>& encoding) {
  const StatedEncoding stated(encoding);
  const Fabric fabric = read_fabric(path);
  if (!std::filesystem::exists(path)) return fabric_text(fabric);
  const std::string text = as_valid_utf8(read_text(path, limits::settings_bytes));
  return TomlTable::parse(text, path).has("name")
             ? text
             : "name = " + toml_string(fabric.name) + '\n' + text;
}

py::bytes png_of(const Array<std::uint8_t>& pixels) {
  if (pixels.ndim() != 3 || pixels.shape(2) != 3) {
    throw Error("a picture needs rows of red, green and blue");
  }
  check_image_size(pixels.shape(1), pixels.shape(0));
  return encode_colour_png({pixels.data(), static_cast<std::size_t>(pixels.size())},
                           static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0)));
}

py::array picture_at(const std::filesystem::path& path) {
  Picture picture = read_picture(path, Levels::data);
  return as_array<float>(std::move(picture.pixels)).reshape({picture.height, picture.width, 3});
}

/// By set: the sizes, and for each point x, y, z, radius, u, v, red, green and blue.
py::dict curves_at(const std::filesystem::path& path, int frame) {
  std::optional<CurveFile> file = [&] {
    const py::gil_scoped_release release;
    return read_curves(path, frame);
  }();
  if (!file) throw Error(path.string() + ": it holds no curves");
  py::dict sets;
  for (const CurveSet set : curve_sets) {
    Curves own = std::move((*file)[set]);
    std::vector<std::array<float, 9>> rows(own.points.size());
    std::ranges::transform(own.points, rows.begin(), [](const CurvePoint& point) {
      const Rgb colour = unpack(point.colour);
      return std::array{point.x, point.y,  point.z,  point.radius, point.u,
                        point.v, colour.r, colour.g, colour.b};
    });
    if (!rows.empty()) {
      sets[py::str(name_of(set))] =
          py::make_tuple(as_array<int>(std::move(own.sizes)), as_array<float>(std::move(rows)));
    }
  }
  return sets;
}

}  // namespace

void add_files(py::module_& module) {
  module.def("encode_png", png_of, "From rows that run from the bottom up.");
  module.def("fabric_text", text_of_fabric);
  module.def("write_text", write_bytes);
  module.def("read_picture", picture_at);
  module.def("read_curves", curves_at);
}

}  // namespace muslin::python
