#pragma once

#include <span>
#include <vector>

#include "collision/contact.hpp"
#include "collision/pair_search.hpp"

namespace muslin {

struct Sweep {
  std::vector<Contact> contacts;  ///< With no force, slip or triangles.
  bool left_out = false;  ///< A pair that may meet: it is exempt, or has no gap and so no side.
};

/// Follows every point on a straight path. Finds each pair that meets on the way or ends within its
/// range, and takes its normal from the last place that it reaches.
Sweep sweep(const Surfaces& surfaces, PairSearch& pairs, std::span<const Vec3> from,
            std::span<const Vec3> to, std::span<const Exemption> exemptions);

/// After a sweep from the same places, those pairs alone that have one of the `changed` points.
Sweep sweep_again(const Surfaces& surfaces, PairSearch& pairs, std::span<const Vec3> from,
                  std::span<const Vec3> to, std::span<const Exemption> exemptions,
                  std::span<const int> changed);

}  // namespace muslin
