#pragma once

#include <optional>

namespace muslin {

enum class Solver { accurate, realtime };

struct RealtimeSettings {
  std::optional<double>
      step;                   ///< The longest, s. A shorter one is slower and follows finer motion.
  bool hierarchy = true;      ///< Without it, a fine mesh needs far shorter steps.
  bool full_detail = false;   ///< Moves every vertex, also of a cloth that has a proxy.
  double restitution = 0;     ///< The share of its speed with which cloth rebounds, from 0 to 1.
  std::optional<int> budget;  ///< The most steps in a 60th of a second. Fewer slow fine motion.
};

}  // namespace muslin
