#pragma once

#include <numeric>
#include <vector>

namespace muslin {

/// a + factor * b.
inline std::vector<double> add_scaled(std::vector<double> a, double factor,
                                      const std::vector<double>& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

inline std::vector<double> scaled(double factor, std::vector<double> a) {
  for (double& entry : a) entry *= factor;
  return a;
}

inline double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace muslin
