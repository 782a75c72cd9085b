#include "solvers/realtime/kernels/block.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/parallel.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

class Packer {
 public:
  explicit Packer(Block& block) : block_(block) {}

  /// Each lane takes its own part of the list, so that lanes seldom wait for each other's sums.
  void add(const std::vector<const Stretch*>& stretches, bool coarse) {
    const int batches = batches_for(count(stretches));
    block_.stretches.resize(batches);
    block_.strained.reserve(coarse ? 0 : 2 * batches);
    block_.slacks.resize(coarse ? batches : 0);
    for (int index = 0; index < count(stretches); ++index) {
      const Stretch& stretch = *stretches[index];
      const int lane = index / batches;
      Block::Stretches& batch = block_.stretches[index % batches];
      for (int i = 0; i < 3; ++i) {
        batch.corners[i][lane] = offset_of(stretch.corners[i]);
        batch.stiffness[i][lane] = component(stretch.stiffness, i);
      }
      for (int i = 0; i < 2; ++i) {
        batch.weft[i][lane] = stretch.slopes[i + 1].x;
        batch.warp[i][lane] = stretch.slopes[i + 1].y;
      }
      if (!coarse) continue;
      Block::Slacks& slacks = block_.slacks[index % batches];
      slacks.taut_lengths[0][lane] = 1 + stretch.slack.x;
      slacks.taut_lengths[1][lane] = 1 + stretch.slack.y;
      slacks.firmness[lane] = stretch.firmness;
    }
    if (!std::ranges::all_of(stretches, &Stretch::is_plain)) add_laws(stretches);
  }

  /// Bends of like length go together.
  void add(std::vector<const Bend*> bends) {
    const auto length = [](const Bend* bend) { return count(bend->terms); };
    std::ranges::stable_sort(bends, std::greater(), length);
    for (std::span<const Bend*> left = bends; !left.empty();) {
      const int alike = std::ranges::count(left, length(left[0]), length);
      const int batches = batches_for(alike);
      const int taken = std::min(count(left), batches * batch_size);
      for (int batch = 0; batch < batches; ++batch) {
        std::vector<const Bend*> lanes;
        for (int index = batch; index < taken; index += batches) lanes.push_back(left[index]);
        add_batch(lanes);
      }
      left = left.subspan(taken);
    }
  }

 private:
  void add_laws(const std::vector<const Stretch*>& stretches) {
    const int batches = count(block_.stretches);
    for (int batch = 0; batch < batches; ++batch) {
      std::vector<const Stretch*> lanes;
      Block::Laws& laws = block_.laws.emplace_back();
      for (int index = batch; index < count(stretches); index += batches) {
        laws.poisson[0][lanes.size()] = stretches[index]->poisson.x;
        laws.poisson[1][lanes.size()] = stretches[index]->poisson.y;
        lanes.push_back(stretches[index]);
      }
      for (int kind = 0; kind < 3; ++kind) laws.springs[kind] = add_springs(lanes, kind);
    }
  }

  /// Returns their index, or -1 if they are linear.
  int add_springs(const auto& constraints, int kind) {
    const auto is_linear = [&](const auto* own) { return own->springs[kind].is_linear(); };
    if (std::ranges::all_of(constraints, is_linear)) return -1;
    Block::Springs& springs = block_.springs.emplace_back();
    springs.first_hinge = count(block_.hinges);
    for (int lane = 0; lane < count(constraints); ++lane) {
      const Spring& spring = constraints[lane]->springs[kind];
      springs.friction[lane] = spring.friction;
      springs.grip[lane] = spring.grip;
      springs.reversal[lane] = spring.reversal;
      springs.compression[lane] = spring.compression;
      block_.hinges.resize(
          std::max(count(block_.hinges), springs.first_hinge + count(spring.hinges)));
      for (int i = 0; i < count(spring.hinges); ++i) {
        Block::Hinges& hinges = block_.hinges[springs.first_hinge + i];
        hinges.from[lane] = spring.hinges[i].from;
        hinges.stiffening[lane] = spring.hinges[i].stiffening;
        hinges.loss[lane] = spring.hinges[i].loss;
      }
    }
    springs.end_hinge = count(block_.hinges);
    return count(block_.springs) - 1;
  }

  void add_batch(const std::vector<const Bend*>& bends) {
    Block::Bends& batch = block_.bends.emplace_back();
    batch.terms = count(bends[0]->terms);
    batch.springs = {add_springs(bends, 0), add_springs(bends, 1)};
    batch.first_term = count(block_.terms);
    block_.terms.resize(batch.first_term + batch.terms);
    if (std::ranges::any_of(bends, [](const Bend* bend) { return bend->damping > 0; })) {
      batch.dampers = count(block_.dampers);
      block_.dampers.emplace_back();
    }
    for (int lane = 0; lane < batch_size; ++lane) {
      const Bend& bend = *bends[lane % count(bends)];  // Spare lanes repeat, with no stiffness.
      batch.centres[lane] = offset_of(bend.centre);
      for (int i = 0; i < count(bend.terms); ++i) {
        Block::Terms& terms = block_.terms[batch.first_term + i];
        terms.particles[lane] = offset_of(bend.terms[i].particle);
        for (int k = 0; k < 3; ++k) terms.weights[k][lane] = component(bend.terms[i].weights, k);
      }
      if (lane >= count(bends)) continue;
      for (int k = 0; k < 3; ++k) batch.rest[k][lane] = component(bend.rest, k);
      batch.share[lane] = bend.share;
      batch.creased_share[lane] = bend.creased_share;
      batch.arms_area[lane] = bend.arms_area;
      if (batch.dampers >= 0) block_.dampers.back().damping[lane] = bend.damping;
    }
  }

  Block::Offset offset_of(int particle) {
    int place = particle - block_.first;
    if (place < 0 || place >= block_.size) {
      const auto [entry, is_new] = places_.try_emplace(particle, block_.size + count(block_.halo));
      if (is_new) block_.halo.push_back(particle);
      place = entry->second;
    }
    if (place >= Block::most_particles) {
      throw Error("too many triangles meet at one vertex for the realtime solver");
    }
    return place * Block::offsets_per_particle;
  }

  Block& block_;
  std::unordered_map<int, int> places_;  // Of the halo.
};

template <typename Constraint>
void list_once(std::vector<const Constraint*>& list, const Constraint& constraint) {
  if (list.empty() || list.back() != &constraint) list.push_back(&constraint);
}

}  // namespace

std::vector<Block> pack(int particles, const std::vector<Stretch>& stretches,
                        const std::vector<Bend>& bends, bool coarse) {
  std::vector<Block> blocks((particles + Block::usual_size - 1) / Block::usual_size);
  std::vector<std::vector<const Stretch*>> own_stretches(blocks.size());
  std::vector<std::vector<const Bend*>> own_bends(blocks.size());
  for (const Stretch& stretch : stretches) {
    for (const int corner : stretch.corners) {
      list_once(own_stretches[corner / Block::usual_size], stretch);
    }
  }
  for (const Bend& bend : bends) {
    for (const Bend::Term& term : bend.terms) {
      list_once(own_bends[term.particle / Block::usual_size], bend);
    }
  }
  parallel_for(count(blocks), 1, [&](int index) {
    Block& block = blocks[index];
    block.first = index * Block::usual_size;
    block.size = std::min(Block::usual_size, particles - block.first);
    std::ranges::stable_sort(own_stretches[index], {}, [](const Stretch* stretch) {
      return std::ranges::min(stretch->corners);
    });
    Packer packer(block);
    packer.add(own_stretches[index], coarse);
    packer.add(own_bends[index]);
  });
  return blocks;
}

}  // namespace muslin
