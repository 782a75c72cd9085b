#include "collision/contact.hpp"

namespace muslin {

Vec3 separation(const Contact& contact, std::span<const Vec3> points) {
  const Vec3 origin = points[contact.pair.points[0]];  // The weights sum to 0.
  Vec3 sum;
  for (int i = 1; i < 4; ++i) sum += contact.weights[i] * (points[contact.pair.points[i]] - origin);
  return sum;
}

}  // namespace muslin
