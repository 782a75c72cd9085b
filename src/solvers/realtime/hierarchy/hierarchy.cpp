#include "solvers/realtime/hierarchy/hierarchy.hpp"

#include <algorithm>
#include <atomic>

#include "base/math.hpp"
#include "solvers/realtime/hierarchy/transfers.hpp"

namespace muslin {

namespace {

constexpr float tiny = 1e-25F;

/// Adds up what the finer nodes have, by the weights of their ties.
std::vector<float> summed(std::span<const float> values, std::span<const Tie> ties, int nodes) {
  std::vector<float> sums(nodes);
  for (int i = 0; i < 3 * count(ties); ++i) {
    sums[ties[i / 3].corners[i % 3]] += ties[i / 3].weights[i % 3] * values[i / 3];
  }
  return sums;
}

}  // namespace

Hierarchy::Hierarchy(std::span<const Level> levels, std::span<const float> masses)
    : masses_(masses.begin(), masses.end()), springs_(levels[0].springs) {
  std::vector<float> springs_below = springs_;
  for (int level = 0; level < count(levels); ++level) {
    const int nodes = count(levels[level].springs);
    Layer& layer = layers_.emplace_back();
    layer.links.resize(nodes);
    layer.values.resize(nodes + batch_size);
    if (level > 0) {
      const std::vector<Tie>& ties = levels[level - 1].ties;
      link(ties, layers_[level - 1], layer);
      springs_below = summed(springs_below, ties, nodes);
    }
    for (int node = 0; node < nodes; ++node) {
      layer.spring_shares.push_back(levels[level].springs[node] / (springs_below[node] + tiny));
    }
  }
}

void Hierarchy::link(std::span<const Tie> ties, Layer& fine, Layer& coarse) {
  std::vector<int> slots;
  for (const Tie& tie : ties) slots.insert(slots.end(), tie.corners.begin(), tie.corners.end());
  coarse.scatter = Scatter(slots, 3 * run_length, count(coarse.links));
  coarse.slots.resize(coarse.scatter.slots());
  coarse.moment_slots = coarse.slots;
  coarse.moments.resize(coarse.links.size());
  coarse.levies.resize(coarse.links.size());
  for (int i = 0; i < count(slots); ++i) {
    Link& own = fine.links[i / 3];
    own.parents[i % 3] = offset_of(ties[i / 3].corners[i % 3]);
    own.slots[i % 3] = offset_of(slots[i]);
    own.weights[i % 3] = ties[i / 3].weights[i % 3];
  }
}

/// The values are what the finer level has passed on to a node: its mass, the cloth's own part of
/// that, and the masses that the details below need against stretch and against bending. Each level
/// keeps as much of the cloth's mass as it can bear, so the coarsest are seldom needed.
bool Hierarchy::weigh(int level, Run run, bool is_levied) {
  Layer& layer = layers_[level];
  const bool is_top = level + 1 == count(layers_);
  bool passes_on = false;
  for (int node = run.first; node < run.end; ++node) {
    const auto [mass, own_mass, stretching, bending] = layer.values[node];
    const float need = layer.spring_shares[node] * (stretching + bending);
    float added = std::max(need - own_mass, 0.0F);
    Link& own = layer.links[node];
    for (int i = 0; i < 3 && is_levied; ++i) {
      added += own.weights[i] * layers_[level + 1].levies[index_of(own.parents[i])] * own_mass;
    }
    own.mobility = 1 / (mass + added + tiny);
    own.following = is_top ? 0 : added * own.mobility;
    if (is_top) continue;
    passes_on = passes_on || added > 0;
    const float own_following =
        mass == own_mass ? own.following : added / (own_mass + added + tiny);
    // The next level strains the cloth only as far as this one follows. A hat that is twice as wide
    // has the same energy in stretch, and half of that in bending.
    const float energy = own_following * own_following;
    const Float3 passed{own.following * mass, own_following * own_mass, energy * stretching,
                        energy * bending / 2};
    const Float3 moments{need, own_following * need, energy * need, own_mass};
    Layer& next = layers_[level + 1];
    for (int i = 0; i < 3; ++i) {
      const int slot = index_of(own.slots[i]);
      next.slots[slot] = next.slots[slot] + own.weights[i] * passed;
      next.moment_slots[slot] = next.moment_slots[slot] + own.weights[i] * moments;
    }
  }
  return passes_on;
}

/// Returns whether it passes any mass on.
bool Hierarchy::weigh_level(int level, bool is_levied) {
  std::atomic<bool> passes_on = false;
  for_each_run(count(layers_[level].links), [&](Run run) {
    if (weigh(level, run, is_levied)) passes_on = true;
  });
  if (level + 1 == count(layers_)) return false;
  Layer& next = layers_[level + 1];
  for_each_run(count(next.links), [&](Run run) {
    next.scatter.collect(run, next.slots, next.values);
    next.scatter.collect(run, next.moment_slots, next.moments);
  });
  return passes_on;
}

/// Where a light or stiff node follows and its neighbours do not, a smooth motion of their parent
/// strains the cloth between them. The variance of their following measures that. The mass that the
/// parent lacks for it is levied on them all. Returns whether any lacks mass.
bool Hierarchy::set_levies(Layer& layer) {
  constexpr float margin = 2;  // Enough for weights and stiffnesses that vary by hundreds.
  constexpr float most = 3;
  std::atomic<bool> any = false;
  for_each_run(count(layer.links), [&](Run run) {
    for (int node = run.first; node < run.end; ++node) {
      const auto [total, sum, squares, mass_below] = layer.moments[node];
      const float lack = margin * (squares - sum / (total + tiny) * sum) - layer.values[node].y;
      layer.levies[node] = std::clamp(margin * lack / (mass_below + tiny), 0.0F, most);
      if (lack > 0) any = true;
    }
  });
  return any;
}

void Hierarchy::set_inertia(std::span<const Inertia> inertia) {
  for_each_run(count(masses_), [&](Run run) {
    for (int i = run.first; i < run.end; ++i) {
      layers_[0].values[i] = {inertia[i].mass, masses_[i], inertia[i].stretching * springs_[i],
                              inertia[i].bending};
    }
  });
  for (top_ = 0; weigh_level(top_, false); ++top_) {
    if (set_levies(layers_[top_ + 1])) weigh_level(top_, true);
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
        for (int i = run.first; i < run.end; ++i) {
          layer.values[i] = layer.links[i].mobility * layer.values[i];
        }
      }
      if (level == 0) use(run.index);
    });
  }
}

}  // namespace muslin
