#include "simulation/diagnostics.hpp"
#include "base/describe.hpp"
#include "base/text.hpp"

namespace muslin {

void Diagnostics::note(const FrameReport& report, int frame) {
  rough_steps += report.rough_steps;
  if (report.crossings == 0) return;
  last_tangled_frame = frame;
  if (tangled_frames++ > 0) return;
  first_tangled_frame = frame;
  first_tangle = report.crossing_place;
}

void Diagnostics::warn_of_tangles(std::vector<std::string>& warnings) const {
  if (tangled_frames > 0) {
    warnings.push_back(fmt::format(
        "cloth was pinched or tangled, and crosses something in {} from {} to {}; first near {}",
        counted(tangled_frames, "frame"), first_tangled_frame, last_tangled_frame,
        describe(first_tangle)));
  }
}

void Diagnostics::warn_of_rough_steps(std::vector<std::string>& warnings) const {
  if (rough_steps > 0) {
    warnings.push_back(
        fmt::format("the solver missed its tolerance in {}, and shorter ones did not help",
                    counted(rough_steps, "step")));
  }
}

}  // namespace muslin
