#pragma once

#include <optional>

namespace muslin {

enum class Solver { accurate, realtime };

struct RealtimeSettings {
  std::optional<double> step;  ///< The longest, s. A shorter one is slower and more exact.
  bool hierarchy = true;       ///< Without it, a fine mesh stretches like rubber.
  double restitution = 0;      ///< The share of its speed with which cloth rebounds, from 0 to 1.
};

}  // namespace muslin
