#pragma once

#include <complex>

#include "muslin/drape.hpp"

namespace muslin {

inline constexpr int radius_samples = 512;
inline constexpr int spectrum_terms = 33;
inline constexpr double least_fold_depth = 0.003;  // m

/// Term k of a periodic sequence's Fourier series, divided by its length.
std::complex<double> fourier_term(std::span<const double> samples, int k);

/// The prominence of each peak of a periodic sequence, in order, if it reaches `least`.
std::vector<double> prominences(std::span<const double> samples, double least);

inline double fold_count(const Drape& drape) {
  return static_cast<double>(drape.fold_depths.size());
}

/// The mean of its folds' depths; 0 without folds.
double fold_depth(const Drape& drape);

}  // namespace muslin
