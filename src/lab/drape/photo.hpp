#pragma once

#include <optional>
#include <string>
#include <vector>
#include "image/colour_image.hpp"
#include "lab/drape/view.hpp"
#include "muslin/drape.hpp"

namespace muslin {

struct Photo {
  explicit Photo(const ColourImage& image);

  [[nodiscard]] Vec2 size() const { return {1.0 * grey.width, 1.0 * grey.height}; }

  Image grey;
  int factor = 1;               ///< By which `small` is shrunk.
  Picture small;                ///< Levels as they are stored.
  std::optional<double> scale;  ///< m/px, if Muslin wrote the file.
  std::optional<double> focal;  ///< px, if the camera noted it.
};

struct Outline {
  std::vector<Vec2> pixels;
  std::vector<std::string> doubts;
};

/// The specimen in a silhouette, a back-lit photo or an ordinary one. Throws Error if there is
/// none, if the frame cuts it, or if it cannot lie on that rig in that view.
Outline find_specimen(const Photo& photo, const Photo* background, const Rig& rig,
                      const std::optional<View>& view);

}  // namespace muslin
