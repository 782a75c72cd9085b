#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "muslin/drape.hpp"

namespace muslin {

enum class Verdict { same, inconclusive, different };

std::string_view name_of(Verdict verdict);

/// Above 0.90 is the same and below 0.80 different. docs/measuring.md says how often that is wrong.
Verdict verdict_for(double similarity);

/// Over every pair of one from each set.
double mean_similarity(std::span<const Drape> first, std::span<const Drape> second);

struct SetComparison {
  double p_value = 1;          ///< How often sets of one fabric would differ this much.
  bool enough_photos = false;  ///< Whether any photos this few could be called different.
  Verdict verdict = Verdict::inconclusive;
};

/// A permutation test on the energy distance (Szekely and Rizzo 2004) between two sets. Drapes lie
/// apart by one less their similarity, plus the difference of their coefficients.
SetComparison compare_sets(std::span<const Drape> first, std::span<const Drape> second,
                           std::uint64_t seed);

}  // namespace muslin
