#pragma once

#include <optional>

namespace muslin {

enum class Solver { accurate, realtime };

struct RealtimeSettings {
  std::optional<double> step;  ///< The longest, s. A shorter one is slower and more exact.
  bool hierarchy = true;       ///< Without it, a fine mesh stretches like rubber.
  bool full_detail = false;    ///< Moves every vertex of a fine mesh that can touch nothing.
  double restitution = 0;      ///< The share of its speed with which cloth rebounds, from 0 to 1.
};

}  // namespace muslin
