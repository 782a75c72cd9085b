#include "formats/picture/exif.hpp"
#include <libexif/exif-data.h>
#include <array>
#include <memory>
#include <string>
#include "base/math.hpp"

namespace muslin {
namespace {

// TIFF/EP has numbers of its own for these tags of the focal plane.
constexpr int tiff_ep_plane_resolution = 0x920e;
constexpr int tiff_ep_plane_unit = 0x9210;

/// From whichever directory has it; 0 if none has.
double number_of(ExifData* data, int tag) {
  for (const ExifIfd directory : {EXIF_IFD_EXIF, EXIF_IFD_0}) {
    const ExifEntry* entry =
        exif_content_get_entry(data->ifd[directory], static_cast<ExifTag>(tag));
    if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) continue;
    const ExifByteOrder order = exif_data_get_byte_order(data);
    if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(entry->data, order);
    if (entry->format == EXIF_FORMAT_LONG) return exif_get_long(entry->data, order);
    if (entry->format != EXIF_FORMAT_RATIONAL) continue;
    const ExifRational ratio = exif_get_rational(entry->data, order);
    if (ratio.denominator > 0) return 1.0 * ratio.numerator / ratio.denominator;
  }
  return 0;
}

}  // namespace

const std::array<int, 9> camera_tags{
    EXIF_TAG_ORIENTATION,      EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM,
    EXIF_TAG_FOCAL_LENGTH,     EXIF_TAG_FOCAL_PLANE_X_RESOLUTION,
    tiff_ep_plane_resolution,  EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT,
    tiff_ep_plane_unit,        EXIF_TAG_PIXEL_X_DIMENSION,
    EXIF_TAG_PIXEL_Y_DIMENSION};

std::optional<double> CameraNotes::focal_in_pixels(Vec2 size) const {
  constexpr double film_diagonal = 43.27;  // mm
  if (equivalent_focal > 0) return equivalent_focal / film_diagonal * norm(size);
  // EXIF has 2 for the inch, which is the default, and 3 for the centimetre. TIFF/EP goes on.
  constexpr std::array millimetres{25.4, 0.0, 25.4, 10.0, 1.0, 0.001};
  if (plane_unit >= count(millimetres) || millimetres[plane_unit] == 0) return std::nullopt;
  const double taken = focal * plane_resolution / millimetres[plane_unit];
  if (!std::isnormal(taken)) return std::nullopt;
  return taken_size.x > 0 && taken_size.y > 0 ? taken * norm(size) / norm(taken_size) : taken;
}

CameraNotes read_exif(std::string_view tiff) {
  const std::string bytes = std::string("Exif\0\0", 6) + std::string(tiff);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(exif_data_new(), exif_data_unref);
  if (!data) return {};
  // Or else the library drops the tags that a camera put into the other directory.
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
  exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(data.get(), reinterpret_cast<const unsigned char*>(bytes.data()),
                      bytes.size());
  std::map<int, double> numbers;
  for (const int tag : camera_tags) numbers[tag] = number_of(data.get(), tag);
  return notes_from(numbers);
}

CameraNotes notes_from(std::map<int, double> numbers) {
  const auto either = [&](int tag, int other) { return numbers[numbers[tag] > 0 ? tag : other]; };
  const auto code = [](double value) {
    return value >= 0 && value < 100 ? static_cast<int>(value) : 0;
  };
  return {.orientation = code(numbers[EXIF_TAG_ORIENTATION]),
          .equivalent_focal = numbers[EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM],
          .focal = numbers[EXIF_TAG_FOCAL_LENGTH],
          .plane_resolution = either(EXIF_TAG_FOCAL_PLANE_X_RESOLUTION, tiff_ep_plane_resolution),
          .plane_unit = code(either(EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT, tiff_ep_plane_unit)),
          .taken_size = {numbers[EXIF_TAG_PIXEL_X_DIMENSION], numbers[EXIF_TAG_PIXEL_Y_DIMENSION]}};
}

}  // namespace muslin
