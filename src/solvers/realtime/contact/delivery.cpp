#include "solvers/realtime/contact/delivery.hpp"

#include <algorithm>
#include <numeric>

namespace muslin {

Delivery::Delivery(int cloth_points, int room) : starts_(runs_for(cloth_points) + 1) {
  forces.reserve(room);
  entries_.reserve(4 * room);
}

void Delivery::address(Touches& touches, const Surfaces& surfaces, const Particles& particles,
                       const Ballast& ballast) {
  const auto for_each_free_point = [&](int touch, const auto& visit) {
    const TouchBatch& batch = touches.batches[touch / batch_size];
    for (int i = 0; i < 4; ++i) {
      const int point = batch.points[i][touch % batch_size];
      const float weight = batch.weights[i][touch % batch_size];
      if (weight != 0 && point < particles.cloth && !particles.is_pinned[point]) {
        visit(point, weight);
      }
    }
  };
  forces.resize(batch_size * touches.batches.size());
  std::ranges::fill(starts_, 0);
  for (int touch = 0; touch < touches.size(); ++touch) {
    float lever = 0;
    float firmness = 0;
    for_each_free_point(touch, [&](int point, float weight) {
      ++starts_[point / run_length];
      lever += std::abs(weight);
      firmness += std::abs(weight) * ballast.firmness(point);
    });
    constexpr float least_lever =
        0.25F;  // Beside a pin, a shorter one would fling the free points.
    TouchBatch& batch = touches.batches[touch / batch_size];
    const int lane = touch % batch_size;
    const int last = std::max(batch.points[0][lane], batch.points[3][lane]);
    if (lever < least_lever && !surfaces.body_at(last).has_mass) batch.masses[lane] = 0;
    forces[touch] = {.x = batch.masses[lane]};
    if (lever > 0 && last >= particles.cloth) {
      batch.masses[lane] *= std::sqrt(firmness / lever);
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for (int touch = 0; touch < touches.size(); ++touch) {
    for_each_free_point(touch, [&](int point, float weight) {
      entries_[--starts_[point / run_length]] = {point, touch, weight};
    });
  }
}

}  // namespace muslin
