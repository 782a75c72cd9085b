#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/floats.hpp"
#include "base/math.hpp"
#include "model/rigid.hpp"

namespace muslin {

/// The latest frames of a live scene, as many as fit a few hundred megabytes.
class Timeline {
 public:
  struct Frame {
    std::vector<Float3> cloth;
    std::vector<Vec3> shifts;  ///< By collider, from its own trajectory.
    std::vector<RigidState> rigids;
  };

  /// As the next frame.
  void add(std::span<const Vec3> cloth, std::vector<Vec3> shifts, std::vector<RigidState> rigids) {
    constexpr std::size_t most_points = 1 << 24;
    Frame& frame =
        frames_.emplace_back(Frame{.shifts = std::move(shifts), .rigids = std::move(rigids)});
    for (const Vec3 point : cloth) frame.cloth.push_back(narrowed(point));
    for (; frames_.size() > 1 && frames_.size() * cloth.size() > most_points; ++first_) {
      frames_.pop_front();
    }
  }

  [[nodiscard]] int first() const { return first_; }
  [[nodiscard]] const Frame& at(int frame) const { return frames_[frame - first_]; }

 private:
  std::deque<Frame> frames_;
  int first_ = 0;
};

}  // namespace muslin
