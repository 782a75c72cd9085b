#include "scene/diagnostics.hpp"
#include "base/text.hpp"
#include "scene/places.hpp"
#include "solvers/realtime/playback.hpp"

namespace muslin {

void Diagnostics::note(const FrameReport& report, int frame) {
  rough_steps += report.rough_steps;
  if (report.crossings == 0) return;
  last_tangled_frame = frame;
  if (tangled_frames++ > 0) return;
  first_tangled_frame = frame;
  first_tangle = report.crossing_place;
}

void Diagnostics::add_warnings(std::vector<std::string>& warnings) const {
  if (tangled_frames > 0) {
    warnings.push_back(fmt::format(
        "cloth was pinched or tangled, and crosses something in {} from {} to {}; first near {}",
        counted(tangled_frames, "frame"), first_tangled_frame, last_tangled_frame,
        describe(first_tangle)));
  }
  if (rough_steps > 0) {
    warnings.push_back(fmt::format("the solver missed its tolerance in {}, even at the shortest",
                                   counted(rough_steps, "step")));
  }
}

void warn_of_softening(const Playback& playback, std::vector<std::string>& warnings) {
  constexpr double enough = 0.9;
  const double borne = playback.solver().stepper().hierarchy().shares().bending;
  if (borne >= enough) return;
  warnings.push_back(fmt::format(
      "the realtime solver bears only {:.0f}% of this cloth's bending rigidity; give a shorter "
      "step in [realtime], or use the accurate solver",
      100 * borne));
}

}  // namespace muslin
