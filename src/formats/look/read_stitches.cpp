#include "formats/curves/curve_file.hpp"
#include "formats/look/look_file.hpp"
#include "yarn/stitches.hpp"

namespace muslin {
namespace {

constexpr Quantity stitch_size{"a size of stitch", "m", "mm cm", 5e-5, 0.2};
constexpr Quantity setback{"a distance", "m", "mm cm", 0, 0.5};
constexpr Quantity coordinate{"a coordinate of a stitch", "", "", -10, 10};

std::vector<Polyline> read_guides(const std::filesystem::path& path, double unit) {
  const std::optional<CurveFile> file = read_curves(path);
  if (!file) throw Error(path.string() + ": guides must be OBJ lines without faces, or USD curves");
  const int steps = file->is_smooth ? 6 : 1;
  std::vector<Polyline> guides;
  for (const Curves& curves : file->sets) {
    const CurvePoint* first = curves.points.data();
    for (const int points : curves.sizes) {
      Polyline& guide = guides.emplace_back(Polyline{unit * first->position()});
      for (int i = 0; i < (points - 1) * steps; ++i) {
        guide.push_back(unit * point_on_curve([&](int k) { return first[k].position(); }, points,
                                              i / steps, (i % steps + 1.0) / steps));
      }
      first += points;
    }
  }
  return guides;
}

StitchLook::Repeat read_repeat(const LookTable& table) {
  if (!table.has("repeat")) {
    return repeat_of(
        static_cast<StitchKind>(table.choice("type", {"straight", "zigzag", "spiral"})));
  }
  if (table.has("type")) table.fail("repeat", "stitches have a type or a repeat, not both");
  const std::vector<double> numbers = table.quantity_list("repeat", coordinate);
  if (numbers.size() < 6 || numbers.size() % 3 != 0) {
    table.fail("repeat", "repeat needs two points or more, each as [across, along, up]");
  }
  StitchLook::Repeat repeat;
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    repeat.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  }
  return repeat;
}

}  // namespace

std::vector<StitchLook> read_stitches(const LookTable& root, double unit) {
  std::vector<StitchLook> rows;
  for (const LookTable& table :
       root.parts("stitches", {"guides", "uv", "along", "distance", "type", "repeat", "length",
                               "width", "depth", "thickness", "jitter", "color", "pillow", "reach",
                               "plies", "fibers", "twist"})) {
    StitchLook& row = rows.emplace_back();
    const std::string_view source = table.one_of({"guides", "uv", "along"});
    if (source == "guides") {
      const std::filesystem::path file = table.path(source);
      row.guides = table.at(source, [&] { return read_guides(file, unit); });
    } else if (source == "uv") {
      row.uv_guides = {table.points(source, quantities::position, quantities::position)};
    } else {
      const int edges = table.choice(source, {"borders", "seams", "both"});
      row.along_borders = edges != 1;
      row.along_seams = edges != 0;
    }
    row.repeat = read_repeat(table);
    table.read("distance", setback, row.distance);
    table.read("length", stitch_size, row.length);
    table.read("width", stitch_size, row.width);
    table.read("depth", stitch_size, row.depth);
    table.read("thickness", stitch_size, row.thickness);
    table.read("jitter", quantities::share, row.jitter);
    table.read("color", row.colour);
    table.read("pillow", setback, row.pillow);
    table.read("reach", stitch_size, row.reach);
    read_spin(table, row.spin);
  }
  return rows;
}

}  // namespace muslin
