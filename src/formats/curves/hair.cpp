// Cem Yuksel's format: a header of 128 bytes, and then one array for each attribute.
#include <fmt/core.h>
#include <numeric>
#include "base/binary.hpp"
#include "base/text.hpp"
#include "formats/curves/formats.hpp"
#include "formats/files/file.hpp"

namespace muslin {
namespace {

enum Arrays : std::uint32_t {
  segments = 1,
  points = 2,
  thickness = 4,
  transparency = 8,
  colours = 16
};

constexpr std::size_t note_size = 88;

CurveWriter::Encoder each_point(const auto& values_of) {
  return [=](const Curves& curves, int /*tile*/, std::string& out) {
    constexpr std::size_t size = sizeof(values_of(CurvePoint()));
    static_assert(std::endian::native == std::endian::little);
    out.resize(curves.points.size() * size);
    for (std::size_t i = 0; i < curves.points.size(); ++i) {
      const auto values = values_of(curves.points[i]);
      std::memcpy(&out[i * size], &values, size);
    }
  };
}

Rgb take_colour(std::string_view& bytes) {
  return {take<float>(bytes), take<float>(bytes), take<float>(bytes)};
}

/// Shares curves out as Muslin's note says.
CurveFile into_sets(Curves all, std::string_view note) {
  CurveFile file{.is_smooth = note.starts_with("Muslin")};
  const std::vector<std::string_view> words = words_of(note.substr(0, note.find('\0')));
  for (int i = count(words) - 2; file.is_smooth && i > 2; i -= 2) {
    const auto curves =
        static_cast<int>(std::clamp<double>(to_number(words[i + 1]), 0, count(all.sizes)));
    Curves& set = file[set_named(words[i])];
    set.sizes.assign(all.sizes.end() - curves, all.sizes.end());
    set.points.assign(all.points.end() - std::accumulate(set.sizes.begin(), set.sizes.end(), 0),
                      all.points.end());
    all.sizes.resize(all.sizes.size() - curves);
    all.points.resize(all.points.size() - set.points.size());
  }
  all.points.shrink_to_fit();
  file[CurveSet::warp] = std::move(all);
  return file;
}

}  // namespace

void write_hair(CurveWriter& writer, const CurveStream& stream,
                std::span<const CurveCensus> census) {
  const CurveCensus all = total(census);
  std::string head = "HAIR";
  for (const std::int64_t word :
       {all.curves, all.points, std::int64_t{segments | points | thickness | colours}, 0L}) {
    put<std::uint32_t>(head, word);
  }
  for (const float fallback : {2 * all.widest, 0.0F, 1.0F, 1.0F, 1.0F}) put(head, fallback);
  std::string note = "Muslin";
  for (const CurveSet set : curve_sets) {
    note += fmt::format(" {} {}", name_of(set), total(census, stream, set).curves);
  }
  note.resize(note_size);
  writer.file.write(head + note);
  writer.pass(stream, all.tiles, [](const Curves& curves, int /*tile*/, std::string& out) {
    for (const int size : curves.sizes) put<std::uint16_t>(out, size - 1);
  });
  writer.pass(stream, all.tiles, each_point([](const CurvePoint& point) {
                return std::array{point.x, point.y, point.z};
              }));
  writer.pass(stream, all.tiles,
              each_point([](const CurvePoint& point) { return 2 * point.radius; }));
  writer.pass(stream, all.tiles,
              each_point([](const CurvePoint& point) { return unpack(point.colour); }));
}

std::optional<CurveFile> read_hair(const std::filesystem::path& path) {
  const std::string content = read_bytes(path);
  if (!content.starts_with("HAIR") || content.size() < 128) throw Error("not a .hair file");
  std::string_view bytes = std::string_view(content).substr(4);
  const std::size_t curve_count = take<std::uint32_t>(bytes);
  const std::size_t point_count = take<std::uint32_t>(bytes);
  const auto arrays = take<std::uint32_t>(bytes);
  const std::size_t usual_segments = take<std::uint32_t>(bytes);
  CurvePoint usual{.radius = take<float>(bytes) / 2};
  take<float>(bytes);
  usual.colour = pack(take_colour(bytes));
  const std::string_view note = bytes.substr(0, note_size);
  bytes.remove_prefix(note_size);
  if ((arrays & points) == 0) throw Error("it has no points");
  if (12 * point_count > bytes.size() || curve_count > point_count) {
    throw Error("the file ends early");
  }

  Curves all{.points = std::vector(point_count, usual)};
  std::size_t sum = 0;
  for (std::size_t i = 0; i < curve_count; ++i) {
    const std::size_t size =
        1 + ((arrays & segments) != 0 ? take<std::uint16_t>(bytes) : usual_segments);
    all.sizes.push_back(static_cast<int>(size));
    sum += size;
  }
  if (sum != point_count) {
    throw Error(fmt::format("its strands have {} points, but it holds {}", sum, point_count));
  }
  for (CurvePoint& point : all.points) {
    for (float* value : {&point.x, &point.y, &point.z}) *value = take<float>(bytes);
  }
  for (std::size_t i = 0; (arrays & thickness) != 0 && i < point_count; ++i) {
    all.points[i].radius = take<float>(bytes) / 2;
  }
  for (std::size_t i = 0; (arrays & transparency) != 0 && i < point_count; ++i) take<float>(bytes);
  for (std::size_t i = 0; (arrays & colours) != 0 && i < point_count; ++i) {
    all.points[i].colour = pack(take_colour(bytes));
  }
  CurveFile file = into_sets(std::move(all), note);
  file.has_colours = true;
  return file;
}

}  // namespace muslin
