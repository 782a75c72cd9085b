#pragma once

#include <vector>

#include "fabric/law.hpp"

namespace muslin {

/// What a constraint has of a law, beyond its stiffness at rest.
struct Spring {
  /// Beyond a strain, the slopes of the elastic force and of its lost part change by so much.
  struct Hinge {
    double from = 0;
    double stiffening = 0;
    double loss = 0;
  };

  [[nodiscard]] bool is_linear() const { return hinges.empty() && grip == 0 && compression == 1; }

  std::vector<Hinge> hinges;
  double friction = 0;
  double grip = 0;
  double reversal = 0;
  double compression = 1;
};

/// A range of stiffness, over a law's at rest.
struct Band {
  /// How much of another lies within this.
  [[nodiscard]] double overlap(Band other) const;

  double from = 0;
  double to = 0;
};

/// The law's part in a band; the parts in bands from 0 to its stiffness_bound() add up to it. Its
/// stiffness at rest comes first, then its friction, its hardening and its loss.
Spring part_of(const Law& law, Band band);

/// For strains that are multiplied by one factor, and forces by another.
Spring rescaled(Spring spring, double strain_factor, double force_factor);

}  // namespace muslin
