#include "formats/curves/curve_file.hpp"
#include <fmt/core.h>
#include "base/limits.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "formats/curves/formats.hpp"
#include "formats/files/file.hpp"
#include "formats/files/numbered_files.hpp"
#include "formats/files/output.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view extension;
  double bytes_per_point = 0;
  double most_points = 0;
  int passes = 0;  // Over the tiles.
  void (*write)(CurveWriter&, const CurveStream&, std::span<const CurveCensus>) = nullptr;
};

constexpr std::array formats{Format{".usda", 100, 2e9, 5}, Format{".hair", 28, 2e9, 4, write_hair},
                             Format{".obj", 115, 2e9, 1, write_obj_curves},
                             Format{".glb", 40, 1e8, 2, write_glb_curves}};
constexpr double usda_bytes_per_moved_point = 42;

const Format& format_of(const fs::path& path) {
  const auto* format = std::ranges::find(formats, extension_of(path), &Format::extension);
  if (format == formats.end()) {
    throw Error(
        fmt::format("'{}': curves are written to .usda, .hair, .obj or .glb", path.string()));
  }
  return *format;
}

void check_points(const CurveFile& file) {
  for (const Curves& curves : file.sets) {
    for (const CurvePoint& point : curves.points) {
      if (!(std::abs(point.x) + std::abs(point.y) + std::abs(point.z) + std::abs(point.u) +
                std::abs(point.v) + point.radius <
            farthest_coordinate) ||
          point.radius < 0) {
        throw Error(fmt::format("point {} has no usable position, UV or width",
                                &point - curves.points.data()));
      }
    }
  }
}

}  // namespace

void check_room(const fs::path& path, double points, int frames) {
  const Format& format = format_of(path);
  if (format.write != nullptr && frames > 1) {
    check_numbered_writable(path, 0, frames - 1);
  } else {
    check_writable(path);
  }
  const double bytes =
      points *
      (format.bytes_per_point + (frames - 1) * (format.write == nullptr ? usda_bytes_per_moved_point
                                                                        : format.bytes_per_point));
  const double free = free_bytes(path);
  if (points <= format.most_points && bytes <= free) return;
  const std::string limit = points > format.most_points
                                ? fmt::format("{} holds {:.0f} million at most", format.extension,
                                              format.most_points / 1e6)
                                : fmt::format("the disk has {:.1f} GB free", free / 1e9);
  throw Error(
      fmt::format("{}: that is about {:.0f} million points and {:.1f} GB, but {}; check --units, "
                  "lower the density, or give a --region",
                  path.string(), points / 1e6, bytes / 1e9, limit));
}

std::vector<fs::path> write_curves(const fs::path& path, const CurveFrames& curves) {
  const Format& format = format_of(path);
  const int passes =
      format.write == nullptr ? format.passes + curves.frames - 1 : format.passes * curves.frames;
  ProgressCounter progress(curves.progress, passes * count(total(curves.census).tiles));
  std::vector<fs::path> files;
  for (int frame = 0; frame < (format.write == nullptr ? 1 : curves.frames); ++frame) {
    files.push_back(format.write != nullptr && curves.frames > 1 ? numbered_path(path, frame)
                                                                 : path);
    CurveWriter writer(files.back(), [&] { progress.advance(); });
    if (format.write == nullptr) {
      write_usda_curves(writer, curves);
    } else {
      const CurveStream stream = curves.stream(frame);
      format.write(writer, stream, frame == 0 ? curves.census : take_census(stream));
    }
    writer.file.commit();
  }
  return files;
}

std::optional<CurveFile> read_curves(const fs::path& path, int frame) {
  const std::string extension = extension_of(path);
  open_file(path, "rb");
  try {
    std::optional<CurveFile> file;
    if (extension.starts_with(".usd")) file = read_usda_curves(path, frame);
    if (extension == ".hair") file = read_hair(path);
    if (extension == ".obj") file = read_obj_curves(path);
    if (extension == ".glb") file = read_glb_curves(path);
    if (!file) return file;
    check_points(*file);
    return file;
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(path.string())) throw;
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace muslin
