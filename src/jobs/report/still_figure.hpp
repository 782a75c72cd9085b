#pragma once

#include <optional>
#include <span>
#include <string>

#include "jobs/report/depth_map.hpp"
#include "jobs/report/still.hpp"

namespace muslin {

/// What the colours of cloth say.
struct Colouring {
  /// The strain that is darkest. Without it each cloth has its own colour, and crossings are dots.
  std::optional<double> full_strain;
};

/// Inline SVG. A close-up from the same side can be outlined on it.
std::string still_figure(const Still& still, const Viewpoint& viewpoint, Colouring colouring,
                         const std::optional<Viewpoint>& outlined = std::nullopt);

/// Explains the colours of those cloths, of the dots and of strain.
std::string still_legend(std::span<const std::string> cloths, double full_strain);

}  // namespace muslin
