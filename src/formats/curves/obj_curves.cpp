#include <fmt/format.h>
#include "base/text.hpp"
#include "formats/curves/formats.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr std::string_view signature =
    "# Catmull-Rom curves by Muslin: v x y z r g b, vt u v width";

class LineReader {
 public:
  /// False at a face: then it is a mesh.
  bool read(std::string_view line) {
    file.is_smooth = file.is_smooth || line.starts_with(signature);
    const std::vector<std::string_view> words = words_of(line.substr(0, line.find('#')));
    if (words.empty()) return true;
    const auto number = [&](std::size_t i) {
      if (i >= words.size()) throw Error(fmt::format("too few numbers after '{}'", words[0]));
      return static_cast<float>(to_number(words[i]));
    };
    const std::string keyword = to_lower(words[0]);
    if (keyword == "v") {
      points_.push_back({number(1), number(2), number(3)});
      if (words.size() >= 7) {
        points_.back().colour = pack(each({number(4), number(5), number(6)}, from_srgb));
      }
      file.has_colours = words.size() >= 7;
    } else if (keyword == "vt" && file.is_smooth && !points_.empty()) {
      points_.back().u = number(1);
      points_.back().v = number(2);
      points_.back().radius = number(3) / 2;
      file.has_uvs = true;
    } else if (keyword == "l") {
      add_line(std::span(words).subspan(1));
    } else if (keyword == "g" || keyword == "o") {
      set_ = set_named(words.back());
      last_ = -1;
    }
    has_faces = keyword == "f";
    return !has_faces;
  }

  CurveFile file{.is_smooth = false};
  bool has_faces = false;

 private:
  /// A line that starts where the last ended goes on with it, as Blender writes one edge at a time.
  void add_line(std::span<const std::string_view> corners) {
    if (corners.size() < 2) throw Error("a line needs two points or more");
    Curves& curves = file[set_];
    for (int i = 0; i < count(corners); ++i) {
      const double number = to_number(corners[i].substr(0, corners[i].find('/')));
      if (std::abs(number) < 1 || std::abs(number) > count(points_)) {
        throw Error(fmt::format("a line uses vertex {}, but those before it are 1 to {}", number,
                                points_.size()));
      }
      const auto vertex = static_cast<int>(number > 0 ? number - 1 : count(points_) + number);
      if (i == 0 && vertex == last_) continue;
      if (i == 0) curves.sizes.push_back(0);
      curves.points.push_back(points_[last_ = vertex]);
      ++curves.sizes.back();
    }
  }

  std::vector<CurvePoint> points_;
  CurveSet set_ = CurveSet::warp;
  int last_ = -1;
};

}  // namespace

void write_obj_curves(CurveWriter& writer, const CurveStream& stream,
                      std::span<const CurveCensus> census) {
  std::vector<std::int64_t> firsts{1};
  for (const CurveCensus& tile : census) firsts.push_back(firsts.back() + tile.points);
  const auto encode = [&](const Curves& curves, int tile, std::string& out) {
    for (const CurvePoint& point : curves.points) {
      append_numbers(out += "v ", {point.x, point.y, point.z}, " ");
      append_colour(out += ' ', each(unpack(point.colour), to_srgb), " ");
      append_numbers(out += "\nvt ", {point.u, point.v, 2 * point.radius}, " ");
      out += '\n';
    }
    std::int64_t index = firsts[tile];
    for (const int size : curves.sizes) {
      out += 'l';
      // Bare indices, since Blender reads no others in a line. A vt belongs to the v before it.
      for (int i = 0; i < size; ++i) (out += ' ') += fmt::format_int(index++).c_str();
      out += '\n';
    }
  };
  writer.file.write(fmt::format("{}\n", signature));
  for (const CurveSet set : curve_sets) {
    const CurveCensus own = total(census, stream, set);
    if (own.points > 0) writer.file.write(fmt::format("g {}\n", name_of(set)));
    writer.pass(stream, own.tiles, encode);
  }
}

std::optional<CurveFile> read_obj_curves(const std::filesystem::path& path) {
  LineReader reader;
  for_each_line(path, [&](std::string_view line) { return reader.read(line); });
  const bool has_lines =
      std::ranges::any_of(reader.file.sets, [](const Curves& set) { return !set.sizes.empty(); });
  return has_lines && !reader.has_faces ? std::optional(std::move(reader.file)) : std::nullopt;
}

}  // namespace muslin
