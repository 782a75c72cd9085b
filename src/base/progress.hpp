#pragma once

#include <algorithm>
#include <mutex>
#include <utility>

#include "muslin/progress.hpp"

namespace muslin {

/// Counts the finished parts of a job, from any thread, and reports the fraction.
class ProgressCounter {
 public:
  ProgressCounter(Progress progress, int total) : progress_(std::move(progress)), total_(total) {
    if (progress_) progress_(0);
  }

  void advance() {
    const std::scoped_lock lock(mutex_);
    ++done_;
    if (progress_) progress_(std::min(1.0, 1.0 * done_ / total_));
  }

 private:
  Progress progress_;
  int total_;
  int done_ = 0;
  std::mutex mutex_;
};

}  // namespace muslin
