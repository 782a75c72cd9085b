#pragma once

#include <string>
#include "formats/curves/curve_file.hpp"
#include "formats/files/output.hpp"

namespace muslin {

// What the formats share. A reader's Error need not name the file.

/// Streams tiles to a file.
class CurveWriter {
 public:
  using Encoder = std::function<void(const Curves&, int tile, std::string& out)>;

  /// `on_tile` is called after each tile.
  CurveWriter(const std::filesystem::path& path, std::function<void()> on_tile)
      : file(path), on_tile_(std::move(on_tile)) {}

  /// Makes and encodes them in parallel, and writes them in order. The first `skip` bytes, such as
  /// a separator, are left out.
  void pass(const CurveStream& stream, std::span<const int> tiles, const Encoder& encode,
            std::size_t skip = 0);

  FileWriter file;

 private:
  std::function<void()> on_tile_;
};

void write_usda_curves(CurveWriter& writer, const CurveFrames& curves);
void write_hair(CurveWriter& writer, const CurveStream& stream,
                std::span<const CurveCensus> census);
void write_obj_curves(CurveWriter& writer, const CurveStream& stream,
                      std::span<const CurveCensus> census);
void write_glb_curves(CurveWriter& writer, const CurveStream& stream,
                      std::span<const CurveCensus> census);

std::optional<CurveFile> read_usda_curves(const std::filesystem::path& path, int frame);
std::optional<CurveFile> read_hair(const std::filesystem::path& path);
std::optional<CurveFile> read_obj_curves(const std::filesystem::path& path);
std::optional<CurveFile> read_glb_curves(const std::filesystem::path& path);

CurveSet set_named(std::string_view name);

/// In the fewest digits that read back as the same float.
void append_numbers(std::string& out, std::initializer_list<float> numbers,
                    std::string_view separator);

/// Four decimals, which is finer than 8-bit sRGB even near black.
void append_colour(std::string& out, Rgb colour, std::string_view separator);

/// Visits the lines of a file of any size. An Error gets the line's number before it.
void for_each_line(const std::filesystem::path& path,
                   const std::function<bool(std::string_view)>& goes_on);

}  // namespace muslin
