#include "solvers/realtime/shell/batches.hpp"

#include <algorithm>

#include "base/math.hpp"

namespace muslin {

QuickLaw::QuickLaw(const Law& law)
    : friction(law.friction),
      grip(law.grip),
      loss(law.loss),
      reversal(reversal_rate(law) * law.loss),
      compression(law.compression) {
  Law so_far = law;
  so_far.pieces.resize(1);
  first_bound = stiffness_bound(so_far);
  for (int i = 1; i < count(law.pieces); ++i) {
    so_far.pieces.push_back(law.pieces[i]);
    Hinge& hinge = hinges.emplace_back();
    hinge.from = law.pieces[i].from;
    hinge.stiffening = law.pieces[i].slope - law.pieces[i - 1].slope;
    hinge.bound = stiffness_bound(so_far);
  }
}

QuickMaterial::QuickMaterial(const Material& material)
    : poisson(material.poisson),
      stretches_linearly(std::all_of(material.laws.begin(), material.laws.begin() + 3, is_linear)) {
  for (int mode = 0; mode < mode_count; ++mode) laws[mode] = QuickLaw(material.laws[mode]);
}

}  // namespace muslin
