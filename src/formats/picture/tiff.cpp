#include <fmt/core.h>
#include <tiffio.h>
#include <cstring>
#include <map>
#include <memory>
#include "formats/picture/codecs.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

struct Source {
  std::string_view bytes;
  std::size_t place = 0;
  std::array<char, 1024> complaint{"it is damaged"};
};

Source& source_of(thandle_t handle) { return *static_cast<Source*>(handle); }

tmsize_t read_some(thandle_t handle, void* out, tmsize_t size) {
  Source& source = source_of(handle);
  if (source.place > source.bytes.size()) return 0;
  const std::size_t copied = source.bytes.copy(static_cast<char*>(out), size, source.place);
  source.place += copied;
  return static_cast<tmsize_t>(copied);
}

toff_t seek(thandle_t handle, toff_t offset, int origin) {
  Source& source = source_of(handle);
  const std::size_t base = origin == SEEK_END ? source.bytes.size() : source.place;
  return source.place = offset + (origin == SEEK_SET ? 0 : base);
}

int on_error(TIFF* /*file*/, void* handle, const char* /*module*/, const char* format,
             va_list values) {
  std::vsnprintf(source_of(handle).complaint.data(), source_of(handle).complaint.size(), format,
                 values);
  return 1;
}

int on_warning(TIFF* /*file*/, void* /*handle*/, const char* /*module*/, const char* /*format*/,
               va_list /*values*/) {
  return 1;
}

TIFF* open(Source& source) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, &source);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, nullptr);
  return TIFFClientOpenExt(
      "TIFF", "rm", &source, read_some, read_some, seek, [](thandle_t) { return 0; },
      [](thandle_t handle) -> toff_t { return source_of(handle).bytes.size(); }, nullptr, nullptr,
      options.get());
}

template <typename Value>
Value tag_of(TIFF* file, std::uint32_t tag) {
  Value value = 0;
  TIFFGetFieldDefaulted(file, tag, &value);
  return value;
}

/// The first number of any tag in the present directory; 0 if it has none.
double number_in(TIFF* file, int tag) {
  const TIFFField* field = TIFFFindField(file, tag, TIFF_ANY);
  if (field == nullptr) return 0;
  const TIFFDataType type = TIFFFieldDataType(field);
  const auto read = [&]<typename Value>(Value value) -> double {
    if (TIFFFieldPassCount(field) == 0) return TIFFGetField(file, tag, &value) == 1 ? value : 0;
    std::uint32_t size = 0;  // A tag that the library does not know is a list.
    const Value* values = nullptr;
    const bool is_known = TIFFFieldReadCount(field) != TIFF_VARIABLE2;
    return !is_known && TIFFGetField(file, tag, &size, &values) == 1 && size > 0 ? values[0] : 0;
  };
  const int size = TIFFFieldSetGetSize(field);  // In memory, which need not be as in the file.
  if (type == TIFF_RATIONAL) return size == sizeof(double) ? read(0.0) : read(0.0F);
  if (type != TIFF_SHORT && type != TIFF_LONG) return 0;
  return size == sizeof(std::uint16_t) ? read(std::uint16_t()) : read(std::uint32_t());
}

/// Its directories may lie anywhere, while libexif reads only 64 kB. This leaves the picture's own.
CameraNotes notes_of(TIFF* file) {
  std::map<int, double> numbers;
  const auto gather = [&] {
    for (const int tag : camera_tags) {
      if (const double number = number_in(file, tag); number > 0) numbers[tag] = number;
    }
  };
  gather();
  // Read as EXIF's, a directory loses the sizes that are shorts. As GPS's, each tag is kept as it
  // is.
  toff_t offset = 0;
  if (TIFFGetField(file, TIFFTAG_EXIFIFD, &offset) == 1 &&
      TIFFReadGPSDirectory(file, offset) == 1) {
    gather();
  }
  return notes_from(numbers);
}

/// The library's own conversion stops at inks of 8 bits.
bool read_deep_inks(TIFF* file, ColourImage& image) {
  const std::size_t stride = tag_of<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL);
  std::vector<std::uint16_t> inks(TIFFScanlineSize(file) / 2);
  if (stride < 4 || inks.size() < stride * image[0].width) return false;
  for (int y = 0; y < image[0].height; ++y) {
    if (TIFFReadScanline(file, inks.data(), y) < 0) return false;
    for (int i = 0; i < 3 * image[0].width; ++i) {
      const auto white = [&](int ink) { return 255 - (inks[i / 3 * stride + ink] >> 8); };
      image[i % 3].row(y)[i / 3] = white(i % 3) * white(3) / 255;
    }
  }
  return true;
}

bool read_colours(TIFF* file, ColourImage& image) {
  const int orientation = tag_of<std::uint16_t>(file, TIFFTAG_ORIENTATION);
  std::vector<std::uint32_t> pixels(image[0].pixels.size());
  // Asked for the file's own orientation, it leaves the rows as they are.
  if (TIFFReadRGBAImageOriented(file, image[0].width, image[0].height, pixels.data(), orientation,
                                1) == 0) {
    return false;
  }
  for (int channel = 0; channel < 3; ++channel) {
    std::ranges::transform(pixels, image[channel].pixels.begin(),
                           [&](std::uint32_t pixel) { return pixel >> 8 * channel & 255; });
  }
  return true;
}

}  // namespace

DecodedImage decode_tiff(std::string_view bytes) {
  Source source{bytes};
  const std::unique_ptr<TIFF, void (*)(TIFF*)> owner(open(source), TIFFClose);
  if (TIFF* file = owner.get()) {
    ColourImage image = allocate_image(tag_of<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH),
                                       tag_of<std::uint32_t>(file, TIFFTAG_IMAGELENGTH));
    const bool has_deep_inks =
        tag_of<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_SEPARATED &&
        tag_of<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE) == 16;
    if (has_deep_inks ? read_deep_inks(file, image) : read_colours(file, image)) {
      return {std::move(image), notes_of(file)};
    }
  }
  throw Error(fmt::format("unreadable TIFF: {}", source.complaint.data()));
}

}  // namespace muslin
