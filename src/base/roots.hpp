#pragma once

namespace muslin {

/// Where a rising function is zero, by bisection; an end of the interval if it is nowhere.
double root_between(double low, double high, const auto& function) {
  constexpr int halvings = 36;
  for (int i = 0; i < halvings; ++i) {
    const double middle = (low + high) / 2;
    (function(middle) < 0 ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace muslin
