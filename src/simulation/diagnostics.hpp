#pragma once

#include <string>
#include <vector>
#include "solvers/interface/frame_report.hpp"

namespace muslin {

/// What went wrong in the frames so far, by the solver's own account.
struct Diagnostics {
  void note(const FrameReport& report, int frame);
  void warn_of_tangles(std::vector<std::string>& warnings) const;
  void warn_of_rough_steps(std::vector<std::string>& warnings) const;

  int rough_steps = 0;
  int tangled_frames = 0;
  int first_tangled_frame = 0;
  int last_tangled_frame = 0;
  Vec3 first_tangle;
};

}  // namespace muslin
