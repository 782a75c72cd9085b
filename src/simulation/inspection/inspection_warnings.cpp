#include "simulation/inspection/inspection_warnings.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "base/describe.hpp"
#include "base/text.hpp"

namespace muslin {
namespace {

/// One kind of finding between two bodies, through a run.
struct Course {
  std::vector<int> frames;
  int worst_frame = 0;
  const Finding* worst = nullptr;
  const Finding* last = nullptr;
};

std::vector<Course> courses_of(std::span<const Inspection> by_frame,
                               std::vector<Finding> Inspection::*kind) {
  std::map<std::pair<int, int>, Course> by_bodies;
  for (int frame = 0; frame < count(by_frame); ++frame) {
    for (const Finding& finding : by_frame[frame].*kind) {
      Course& course = by_bodies[{finding.cloth, finding.other}];
      course.frames.push_back(frame);
      course.last = &finding;
      if (course.worst != nullptr && course.worst->amount >= finding.amount) continue;
      course.worst = &finding;
      course.worst_frame = frame;
    }
  }
  std::vector<Course> courses;
  courses.reserve(by_bodies.size());
  for (auto& [bodies, course] : by_bodies) courses.push_back(std::move(course));
  return courses;
}

/// "a", "a and b", "a, b and c".
std::string in_series(const std::vector<std::string>& items) {
  std::string text;
  for (int i = 0; i < count(items); ++i) {
    if (i > 0) text += i + 1 < count(items) ? ", " : " and ";
    text += items[i];
  }
  return text;
}

std::string places_of(const Finding& finding) {
  std::vector<std::string> places;
  places.reserve(finding.places.size());
  for (const Vec3 place : finding.places) places.push_back(describe(place));
  return in_series(places);
}

std::string who_crosses(const Course& course, std::span<const std::string> names) {
  const int cloth = course.worst->cloth;
  const int other = course.worst->other;
  return fmt::format("'{}' crosses {} in {}", names[cloth],
                     other == cloth ? "itself" : '\'' + names[other] + '\'',
                     describe_frames(course.frames));
}

std::string stray_warning(const Course& course, std::span<const std::string> names, int end) {
  const auto tally = [](const Finding& finding) {
    return fmt::format("{} near {}", counted(static_cast<int>(finding.amount), "stray crossing"),
                       places_of(finding));
  };
  std::string text = who_crosses(course, names);
  if (course.worst_frame != end) {
    text += fmt::format("; frame {} has the most, {}", course.worst_frame, tally(*course.worst));
  }
  if (course.frames.back() == end) text += "; the last frame is left with " + tally(*course.last);
  return text;
}

}  // namespace

std::string describe_frames(std::span<const int> frames) {
  constexpr int most_ranges = 8;
  std::vector<std::string> ranges;
  for (int first = 0, last = 0; first < count(frames); first = ++last) {
    while (last + 1 < count(frames) && frames[last + 1] == frames[last] + 1) ++last;
    if (count(ranges) + 1 == most_ranges && last + 1 < count(frames)) {
      ranges.push_back(fmt::format("{} more up to {}", count(frames) - first, frames.back()));
      break;
    }
    ranges.push_back(first == last ? std::to_string(frames[first])
                                   : fmt::format("{}-{}", frames[first], frames[last]));
  }
  return (frames.size() == 1 ? "frame " : "frames ") + in_series(ranges);
}

std::vector<std::string> inspection_warnings(std::span<const Inspection> by_frame,
                                             std::span<const std::string> names,
                                             const std::function<bool(int cloth)>& is_carried) {
  std::vector<std::string> warnings;
  for (const Course& course : courses_of(by_frame, &Inspection::stray)) {
    warnings.push_back(stray_warning(course, names, count(by_frame) - 1));
  }
  for (const Course& course : courses_of(by_frame, &Inspection::pinched)) {
    warnings.push_back(fmt::format("{}, where it is pinched and has no room; most near {}",
                                   who_crosses(course, names), describe(course.worst->places[0])));
  }
  for (const Course& course : courses_of(by_frame, &Inspection::overstretched)) {
    warnings.push_back(
        fmt::format("'{}' is overstretched in {}; its strain reaches {:.0f}% in frame {}, near {}",
                    names[course.worst->cloth], describe_frames(course.frames),
                    100 * course.worst->amount, course.worst_frame, places_of(*course.worst)));
  }
  for (const Course& course : courses_of(by_frame, &Inspection::permitted)) {
    warnings.push_back(fmt::format("{}, since {}; most near {}", who_crosses(course, names),
                                   is_carried(course.worst->cloth)
                                       ? "only its proxy has self-contact"
                                       : "its self_contact is off",
                                   describe(course.worst->places[0])));
  }
  return warnings;
}

}  // namespace muslin
