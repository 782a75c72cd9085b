#pragma once

#include "lab/drape/photo.hpp"
#include "muslin/files.hpp"

namespace muslin {

/// Muslin's own sheet has these markers, in rows of three.
inline constexpr int first_own_marker = 601;
inline constexpr int own_markers = 12;
inline constexpr double own_marker_side = 0.045;  // m

struct Surveyed {
  Drape drape;
  View view;
  std::vector<Vec2> seen;  ///< The outline in the plane of the disc.
};

/// Measures photos that were taken alike.
class Survey {
 public:
  /// The pictures that the settings name.
  struct Aids {
    std::optional<Photo> scale_from;
    std::optional<Photo> background;
  };

  /// Throws Error if the settings are implausible, or the photo for the scale gives none.
  Survey(PhotoSettings settings, Aids aids);

  /// Throws Error if it shows no specimen, or no scale.
  [[nodiscard]] Surveyed measure(const Photo& photo, const std::optional<Photo>& mask) const;

 private:
  [[nodiscard]] View overhead(const Photo& photo, double scale, double error) const;
  [[nodiscard]] std::optional<View> by_markers(const Photo& photo,
                                               std::vector<std::string>& warnings) const;
  [[nodiscard]] View by_bare_disc(const Photo& photo) const;

  PhotoSettings settings_;
  Aids aids_;
  std::optional<View> shared_view_;
  std::vector<std::string> shared_warnings_;
};

}  // namespace muslin
