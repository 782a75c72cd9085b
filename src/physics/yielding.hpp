#pragma once

#include <vector>

#include "physics/term.hpp"

namespace muslin {

/// Springs on which points of colliders follow their animation, where they leave cloth no room.
/// Each is soft within its allowance, and nearly rigid beyond.
class YieldingTerm : public Term {
 public:
  struct Spring {
    Vec3 target;
    Vec3 way_out;          ///< The unit direction in which it makes room.
    double area = 0;       ///< Of the surface that the point stands for, m2.
    double allowance = 0;  ///< m
    double stride = 0;     ///< The farthest that it pulls its point in one iteration, m.
    /// By its allowance, as the iteration began. If not, the caller must hold it back afterwards.
    bool is_stopped = false;
  };

  /// The springs' points follow that many nodes in a pose.
  explicit YieldingTerm(int first) : first_(first) {}

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;

  std::vector<Spring> springs;

 private:
  int first_;
};

}  // namespace muslin
