#pragma once

#include "muslin/render.hpp"
#include "render/film.hpp"

namespace muslin {

/// Develops exposures and writes them: as one picture, numbered ones, or an animated PNG.
class PictureWriter {
 public:
  /// Throws Error now if the path cannot be written.
  explicit PictureWriter(std::filesystem::path path);

  [[nodiscard]] bool is_sequence() const { return is_animated_ || is_numbered_; }
  /// Throws Error now if the pictures of those numbers could not be written.
  void check_numbers(int first, int last) const;

  void make_sequence() { is_numbered_ = !is_animated_; }

  void add(const Exposure& exposure, int number, const PictureLook& look, Rendering& result);
  void finish(double fps, Rendering& result) const;

 private:
  std::filesystem::path path_;
  bool is_linear_;
  bool is_animated_;
  bool is_numbered_;
  std::vector<std::string> frames_;
};

}  // namespace muslin
