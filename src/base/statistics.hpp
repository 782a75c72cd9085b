#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "base/math.hpp"

namespace muslin {

/// Standard deviations that hold 90% of a normal distribution.
inline constexpr double two_sided_90 = 1.645;

double mean(const auto& items, const auto& value_of) {
  double sum = 0;
  for (const auto& item : items) sum += std::invoke(value_of, item);
  return sum / count(items);
}

/// The sum of squared differences from the mean.
double scatter(const auto& items, const auto& value_of) {
  const double centre = mean(items, value_of);
  return count(items) * mean(items, [&](const auto& item) {
           return square(std::invoke(value_of, item) - centre);
         });
}

/// The sample standard deviation; 0 for one item.
double deviation(const auto& items, const auto& value_of) {
  return std::sqrt(scatter(items, value_of) / std::max(1, count(items) - 1));
}

/// The value with that fraction of the others below it.
inline double quantile(std::vector<double> values, double fraction) {
  const auto place = values.begin() + std::lround(fraction * (count(values) - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace muslin
