#include "jobs/photos/photo_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/math.hpp"
#include "base/parallel.hpp"
#include "base/place.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "formats/files/file.hpp"
#include "formats/files/input_guard.hpp"
#include "formats/picture/codecs.hpp"
#include "image/field.hpp"
#include "image/upright.hpp"
#include "lab/drape/rig.hpp"
#include "lab/drape/survey.hpp"
#include "muslin/error.hpp"
#include "muslin/files.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

DecodedImage decode(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
  if (bytes.starts_with("\xff\xd8")) return decode_jpeg(bytes);
  if (bytes.starts_with("II") || bytes.starts_with("MM")) return decode_tiff(bytes);
  if (bytes.size() > 8 && bytes.substr(4, 4) == "ftyp") return decode_heif(bytes);
  throw Error(bytes.empty() ? "unreadable image: the file is empty"
                            : "unreadable image: not a JPEG, HEIC, PNG or TIFF");
}

Photo read_photo(const fs::path& path) {
  const std::string bytes = read_bytes(path);
  return with_place(path, [&] {
    DecodedImage decoded = decode(bytes);
    for (Image& plane : decoded.image) plane = upright(std::move(plane), decoded.notes.orientation);
    Photo photo(decoded.image);
    photo.scale = decoded.scale;
    photo.focal = decoded.notes.focal_in_pixels(photo.size());
    return photo;
  });
}

bool is_photo(const fs::path& path) {
  constexpr std::array extensions{".png", ".jpg", ".jpeg", ".heic", ".heif", ".tif", ".tiff"};
  return !path.filename().string().starts_with('.') &&
         std::ranges::count(extensions, extension_of(path)) > 0;
}

std::optional<Photo> mask_for(const fs::path& file, const std::optional<fs::path>& masks) {
  if (!masks) return std::nullopt;
  for (const std::string& mask : list_photos(std::array{masks->string()})) {
    if (mask == *masks || fs::path(mask).stem() == file.stem()) return read_photo(mask);
  }
  throw Error(fmt::format("{}: {} has no mask of that name", file.string(), masks->string()));
}

Picture rectified(const Photo& photo, const Surveyed& surveyed, double reach) {
  constexpr int size = 320;
  Picture picture(size, size);
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const Vec2 offset = reach / size * Vec2{2.0 * x + 1 - size, size - 2.0 * y - 1};
      const Vec2 pixel = surveyed.view.pixel_of(surveyed.drape.centroid + offset) / photo.factor;
      const auto level = [&](float Rgb::*channel) {
        return from_srgb(static_cast<float>(bilinear(
            photo.small.width, photo.small.height, pixel,
            [&](int column, int row) -> double { return photo.small.at(column, row).*channel; })));
      };
      const bool is_inside = pixel.x >= 0 && pixel.y >= 0 && pixel.x <= photo.small.width &&
                             pixel.y <= photo.small.height;
      picture.at(x, y) = is_inside ? Rgb{level(&Rgb::r), level(&Rgb::g), level(&Rgb::b)} : grey(1);
    }
  }
  return picture;
}

MeasuredPhoto measure_one(const std::string& file, const Survey& survey,
                          const PhotoSettings& settings, bool keep_picture) {
  const Photo photo = read_photo(file);
  const std::optional<Photo> mask = mask_for(file, settings.mask);
  return with_place(file, [&] {
    const Surveyed surveyed = survey.measure(photo, mask);
    MeasuredPhoto result{file, surveyed.drape, surveyed.seen};
    for (std::string& warning : result.drape.warnings) warning.insert(0, file + ": ");
    if (keep_picture) result.picture = rectified(photo, surveyed, picture_reach(settings.rig));
    return result;
  });
}

}  // namespace

double picture_reach(const Rig& rig) { return 1.08 * farthest_reach(rig); }

std::vector<std::string> list_photos(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code failure;
    if (!fs::is_directory(path, failure)) {
      files.push_back(path);
      continue;
    }
    const int first = count(files);
    for (const fs::directory_entry& entry : fs::directory_iterator(path, failure)) {
      if (is_photo(entry.path())) files.push_back(entry.path());
    }
    if (failure) throw Error(fmt::format("{}: cannot read: {}", path, to_lower(failure.message())));
    if (count(files) == first) {
      throw Error(fmt::format("{}: the folder has no JPEG, HEIC, PNG or TIFF files", path));
    }
    std::sort(files.begin() + first, files.end());
  }
  for (const std::string& file : files) InputGuard::note(file);  // Other threads read them.
  return files;
}

std::vector<MeasuredPhoto> measure_photos(std::span<const std::string> files,
                                          const PhotoSettings& settings, bool keep_pictures,
                                          const Progress& progress) {
  const auto read_given = [](const std::optional<fs::path>& path) {
    return path ? std::optional(read_photo(*path)) : std::nullopt;
  };
  const Survey survey(settings, {read_given(settings.scale_from), read_given(settings.background)});
  std::vector<MeasuredPhoto> photos(files.size());
  std::vector<std::string> errors(files.size());
  ProgressCounter counter(progress, count(files));
  parallel_for(count(files), 1, [&](int i) {
    try {
      photos[i] = measure_one(files[i], survey, settings, keep_pictures);
    } catch (const Error& error) {
      errors[i] = error.what();
    }
    counter.advance();
  });

  std::erase(errors, "");
  constexpr int most_lines = 5;
  if (const int more = count(errors) - most_lines; more > 0) {
    errors.resize(most_lines);
    errors.push_back(
        fmt::format("and {} more of the {} photos cannot be measured", more, files.size()));
  }
  if (!errors.empty()) throw Error(fmt::to_string(fmt::join(errors, "\n")));
  return photos;
}

std::vector<Drape> drapes_of(std::span<const MeasuredPhoto> photos) {
  std::vector<Drape> drapes(photos.size());
  std::ranges::transform(photos, drapes.begin(), &MeasuredPhoto::drape);
  return drapes;
}

Drape measure_photo(const fs::path& path, const PhotoSettings& settings) {
  return measure_photos(std::array{path.string()}, settings).front().drape;
}

}  // namespace muslin
