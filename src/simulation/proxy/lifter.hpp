#pragma once

#include <vector>

#include "collision/pair_search.hpp"

namespace muslin {

/// Keeps cloth that a proxy carries out of the colliders, and one garment out of another.
class Lifter {
 public:
  explicit Lifter(Surfaces surfaces);
  Lifter(const Lifter&) = delete;
  Lifter& operator=(const Lifter&) = delete;

  /// Each vertex comes from its foot on the proxy, which is clear, and stops at what it meets.
  void lift(std::vector<Vec3> feet, const std::vector<Vec3>& colliders, std::vector<Vec3>& cloth);

 private:
  Surfaces surfaces_;  // In which no cloth meets itself.
  PairSearch pairs_;
  std::vector<Exemption> exemptions_;
};

}  // namespace muslin
