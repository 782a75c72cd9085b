#pragma once

#include <vector>

#include "collision/pair_search.hpp"
#include "model/model.hpp"
#include "simulation/inspection/inspection.hpp"

namespace muslin {

struct JudgedCrossing {
  enum class Kind { stray, pinched, permitted };  ///< As in Inspection.

  Kind kind = Kind::stray;
  int cloth = 0;
  int other = 0;  ///< A body that is not before the cloth.
  Vec3 place;
};

/// Measures frames by their points alone, so it trusts nothing that a solver says. The points are
/// those of the surfaces: the cloth's, and then the colliders' as their animation has them.
class Inspector {
 public:
  /// Keeps a reference to the model. After a tear, a new inspector is needed.
  explicit Inspector(const Model& model);
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;

  std::vector<JudgedCrossing> crossings(const std::vector<Vec3>& points);
  Inspection inspect(const std::vector<Vec3>& points);

 private:
  const Model& model_;
  Surfaces surfaces_;  // In which every cloth meets itself.
  PairSearch pairs_;
  std::vector<int> pieces_;  // By point.
};

}  // namespace muslin
