#pragma once

#include <vector>

#include "image/image.hpp"
#include "muslin/drape.hpp"

namespace muslin {

/// A picture from straight above. Its point (x, y) lies at (x, -y) times the scale.
struct Photo {
  Image image;
  double scale = 0;  ///< m/px
};

/// An outline in pixels, as it lies in the world.
std::vector<Vec2> in_metres(std::vector<Vec2> outline, double scale);

/// The specimen's outline in a silhouette or a back-lit photo of either polarity, in metres.
/// Throws Error if there is none, if the frame cuts it, or if the scale cannot be right.
std::vector<Vec2> find_specimen(const Photo& photo, const Rig& rig);

}  // namespace muslin
