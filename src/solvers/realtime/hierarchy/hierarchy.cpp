#include "solvers/realtime/hierarchy/hierarchy.hpp"

#include <atomic>

#include "base/math.hpp"
#include "solvers/realtime/hierarchy/transfers.hpp"

namespace muslin {

Hierarchy::Hierarchy(std::span<const Level> levels, std::span<const float> masses) {
  for (const Level& level : levels) {
    layers_.push_back({.springs = level.springs,
                       .masses = std::vector<float>(level.springs.size()),
                       .springs_below = std::vector<float>(level.springs.size()),
                       .links = std::vector<Link>(level.springs.size()),
                       .values = std::vector<Float3>(level.springs.size() + batch_size)});
  }
  std::ranges::copy(masses, layers_[0].masses.begin());
  layers_[0].springs_below = layers_[0].springs;
  for (int level = 0; level + 1 < count(levels); ++level) {
    const std::vector<Tie>& ties = levels[level].ties;
    std::vector<int> slots;
    for (const Tie& tie : ties) slots.insert(slots.end(), tie.corners.begin(), tie.corners.end());
    Layer& coarse = layers_[level + 1];
    coarse.scatter = Scatter(slots, 3 * run_length, count(coarse.links));
    coarse.slots.resize(coarse.scatter.slots());
    for (int node = 0; node < count(ties); ++node) {
      Link& link = layers_[level].links[node];
      link.parents = ties[node].corners;
      std::copy_n(&slots[3 * node], 3, link.slots.begin());
      std::ranges::copy(ties[node].weights, link.weights.begin());
      for (int i = 0; i < 3; ++i) {
        coarse.masses[link.parents[i]] += link.weights[i] * layers_[level].masses[node];
        coarse.springs_below[link.parents[i]] +=
            link.weights[i] * layers_[level].springs_below[node];
      }
    }
  }
}

/// The values are what the finer level has passed on to a node: its mass, the cloth's own part of
/// that, and the masses that the details below need against stretch and against bending. Each level
/// keeps as much of the cloth's mass as it can bear, so the coarsest are seldom needed.
bool Hierarchy::weigh(int level, Run run) {
  constexpr float tiny = 1e-25F;
  Layer& layer = layers_[level];
  const bool is_top = level + 1 == count(layers_);
  bool passes_on = false;
  for (int node = run.first; node < run.end; ++node) {
    const auto [mass, own_mass, stretching, bending] = layer.values[node];
    const float reach = own_mass / (layer.masses[node] + tiny);  // Its share in the cloth's motion.
    const float need = reach * reach * layer.springs[node] / (layer.springs_below[node] + tiny) *
                       (stretching + bending);
    const float added = std::max(need - own_mass, 0.0F);
    Link& link = layer.links[node];
    link.mobility = 1 / (mass + added + tiny);
    link.following = is_top ? 0 : added * link.mobility;
    if (is_top) continue;
    passes_on = passes_on || added > 0;
    // A hat that is twice as wide has the same energy in stretch, and half of that in bending.
    const Float3 passed{link.following * mass, added / (own_mass + added + tiny) * own_mass,
                        stretching, bending / 2};
    for (int i = 0; i < 3; ++i) {
      Float3& sum = layers_[level + 1].slots[link.slots[i]];
      sum = sum + link.weights[i] * passed;
    }
  }
  return passes_on;
}

void Hierarchy::set_inertia(std::span<const Inertia> inertia) {
  top_ = count(layers_) - 1;
  for (int level = 0; level < count(layers_); ++level) {
    Layer& layer = layers_[level];
    std::atomic<bool> passes_on = false;
    for_each_run(count(layer.links), [&](Run run) {
      if (level > 0) layer.scatter.collect(run, layer.slots, layer.values);
      for (int i = run.first; i < run.end && level == 0; ++i) {
        layer.values[i] = {inertia[i].mass, layer.masses[i],
                           inertia[i].stretching * layer.springs[i], inertia[i].bending};
      }
      if (weigh(level, run)) passes_on = true;
    });
    if (!passes_on) top_ = std::min(top_, level);
  }
}

void Hierarchy::accelerate(Task load, Task use) {
  for (int level = 0; level <= top_; ++level) {
    Layer& layer = layers_[level];
    for_each_run(count(layer.links), [&](Run run) {
      if (level == 0) load(run.index);
      if (level > 0) layer.scatter.collect(run, layer.slots, layer.values);
      if (level < top_) restrict_forces(run, layer.links, layer.values, layers_[level + 1].slots);
    });
  }
  for (int level = top_; level >= 0; --level) {
    Layer& layer = layers_[level];
    for_each_run(count(layer.links), [&](Run run) {
      if (level < top_) {
        prolong_accelerations(run, layer.links, layers_[level + 1].values, layer.values);
      } else {
        for (int i = run.first; i < run.end; ++i)
          layer.values[i] = layer.links[i].mobility * layer.values[i];
      }
      if (level == 0) use(run.index);
    });
  }
}

}  // namespace muslin
