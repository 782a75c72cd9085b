#pragma once

#include <vector>
#include "yarn/look.hpp"

namespace muslin {

/// The threads of one direction, side by side without end. Thread 0 lies half its spacing from 0.
class Sett {
 public:
  struct Thread {
    double centre = 0;   ///< m
    double spacing = 0;  ///< The width of its own lane.
    double radius = 0;
    Rgb colour;
  };

  Sett(const WeaveLook& look, ThreadDirection direction);

  [[nodiscard]] Thread operator[](int index) const {
    const int own = wrapped(index, count(repeat_));
    Thread thread = repeat_[own];
    thread.centre += (index - own) * mean_spacing_;
    return thread;
  }

  /// The first whose centre is at or past a place.
  [[nodiscard]] int first_from(double place) const;

  [[nodiscard]] int repeat_size() const { return count(repeat_); }
  [[nodiscard]] double mean_spacing() const { return mean_spacing_; }
  [[nodiscard]] double mean_radius() const { return mean_radius_; }

 private:
  std::vector<Thread> repeat_;
  double mean_spacing_ = 0;
  double mean_radius_ = 0;
};

}  // namespace muslin
