#include "solvers/realtime/hierarchy/capacity.hpp"

#include <algorithm>

namespace muslin {

Capacity::Capacity(const Level& level, int directions, double share, double step) {
  for (const Level::Particle& particle : level.particles) {
    const double room = share * 4 * particle.mass / square(step);
    room_.insert(room_.end(), directions, particle.pinned ? INFINITY : room);
    filtering_.insert(filtering_.end(), directions, particle.filtering);
  }
}

void Capacity::reserve(std::span<const Load> loads, std::span<const double> stiffness) {
  for (const auto [constraint, slot, amount] : loads) {
    room_[slot] = std::max(room_[slot] - amount * stiffness[constraint], 0.0);
  }
}

std::vector<double> Capacity::grant(std::span<const Load> loads, std::span<const double> wanted,
                                    double gain, double share) {
  std::vector<double> granted(wanted.size());
  std::ranges::transform(wanted, granted.begin(),
                         [&](double own) { return gain * std::max(own, 0.0); });
  std::vector<double> limits = granted;
  // A sliver is cut down first, or it would take all its neighbours' room.
  for (const auto [constraint, slot, amount] : loads) {
    if (amount <= 0) continue;
    granted[constraint] =
        std::min(granted[constraint], share * room_[slot] / (filtering_[slot] * amount));
  }

  std::vector<double> used(room_.size());
  const auto add_up = [&] {
    std::ranges::fill(used, 0.0);
    for (const auto [constraint, slot, amount] : loads) {
      used[slot] += filtering_[slot] * amount * granted[constraint];
    }
  };
  // After each round all fits; later rounds hand out what the earlier ones left.
  constexpr int rounds = 4;
  for (int round = 0; round < rounds; ++round) {
    add_up();
    std::vector<double> scaled = limits;
    for (const auto [constraint, slot, amount] : loads) {
      if (amount <= 0 || std::isinf(room_[slot])) continue;
      const double scale = used[slot] > 0 ? share * room_[slot] / used[slot] : 0;
      scaled[constraint] = std::min(scaled[constraint], scale * granted[constraint]);
    }
    granted = std::move(scaled);
  }
  add_up();
  for (int slot = 0; slot < count(used); ++slot) {
    room_[slot] = std::max(room_[slot] - used[slot], 0.0);
  }
  for (double& own : granted) own /= gain;
  return granted;
}

}  // namespace muslin
