#include "solvers/realtime/hierarchy/hierarchy.hpp"

#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "base/team.hpp"
#include "geometry/triangle.hpp"
#include "solvers/realtime/kernels/strain_limit.hpp"

namespace muslin {
namespace {

constexpr double enough = 0.99;  // Of a stiffness; a further level is not worth the rest.
constexpr double mostly = 0.7;
constexpr float allowed_strain = 0.02F;  // Of the finest level, beyond the true strain.

Hierarchy::Shares shares_of(const Level& level) {
  Hierarchy::Shares shares;
  double area = 0;
  for (int index = 0; index < count(level.faces); ++index) {
    const Triangle& triangle = level.mesh.triangles[index];
    if (is_clamped(level, triangle)) continue;
    const Level::Face& face = level.faces[index];
    const double own = norm(area_vector(gather(level.mesh.positions, triangle)));
    area += own;
    const auto share_of = [&](Vec3 whole) {
      return std::min(
          {face.borne.x / whole.x, face.borne.y / whole.y, face.borne.z / whole.z, 1.0});
    };
    shares.stretch += own * share_of(face.stretch);
    shares.full_stretch += own * share_of(full_stretch(level, face));
    for (const int corner : triangle) {
      shares.bending += own / 3 * level.particles[corner].properties.bending_borne;
    }
  }
  if (area == 0) return {1, 1, 1};
  return {shares.stretch / area, shares.full_stretch / area, shares.bending / area};
}

/// What each face bears of its threads' stiffness, over what most do.
std::vector<float> relative_shares(const Level& level) {
  std::vector<double> own;
  for (const Level::Face& face : level.faces) {
    own.push_back(std::min({face.borne.x / face.stretch.x, face.borne.y / face.stretch.y, 1.0}));
  }
  const double usual = quantile(own, 0.5);
  std::vector<float> shares;
  shares.reserve(own.size());
  for (const double share : own) shares.push_back(share < usual ? share / usual : 1);
  return shares;
}

bool wants_bending(const Level::Properties& properties) {
  return properties.bending_borne < enough ||
         properties.damping_borne < enough * properties.damping;
}

bool wants_bending(const Level& level) {
  const auto wanting = std::ranges::count_if(level.particles, [](const Level::Particle& particle) {
    return particle.area > 0 && wants_bending(particle.properties);
  });
  return wanting > (1 - enough) * count(level.particles);
}

void for_each_block(std::vector<Block>& blocks, const auto& serve) {
  share_out(
      count(blocks), [&](int index) { serve(blocks[index]); }, Schedule::evenly);
}

void for_each_slid(auto& layers, const auto& use) {
  for (auto& layer : layers) {
    for (auto& block : layer.blocks) {
      for (auto& springs : block.springs) std::ranges::for_each(springs.slid, use);
    }
  }
}

}  // namespace

Hierarchy::Hierarchy(Level finest, StepPlan plan, bool coarsens)
    : damping_steps_(plan.damping_steps), narrowing_(largest_contraction(finest)) {
  for (const Level::Particle& particle : finest.particles) areas_.push_back(particle.area);
  areas_.resize(areas_.size() + batch_size);
  winds_.resize(areas_.size());

  Level level = std::move(finest);
  std::optional<Coarsening> next = add_layer(level, plan, coarsens);
  strain_shares_ = relative_shares(level);
  while (next && (shares_.full_stretch < enough || wants_bending(level))) {
    Level coarse = coarser_level(level, std::move(*next));
    if (shares_.stretch < mostly) strain_level_ = count(layers_);
    next = add_layer(coarse, plan, true);
    tie_last_layers(level, coarse);
    level = std::move(coarse);
  }
}

/// A tear waits for this, so its three jobs run side by side. Each changes its own part of the
/// level.
std::optional<Coarsening> Hierarchy::add_layer(Level& level, StepPlan plan, bool coarsens) {
  const bool coarse = level.is_coarse();
  std::optional<Coarsening> next;
  std::vector<Stretch> stretches;
  std::vector<Bend> bends;
  parallel_for(3, 1, [&](int job) {
    if (job == 0 && coarsens) next = coarsening_of(level);
    if (job == 1) stretches = bear_stretch(level, plan);
    if (job != 2) return;
    if (!coarse || wants_bending(level)) bends = fit_bends(level);
    bear_bending(level, plan, bends);
  });
  if (coarse) {  // The finest level's bends also give the normals.
    std::erase_if(bends, [](const Bend& bend) { return bend.share == 0 && bend.damping == 0; });
  }
  const int size = count(level.particles);
  Layer& layer = layers_.emplace_back(
      Layer{.triangles = level.mesh.triangles,
            .places = std::vector<Float3>(coarse ? size : 0),
            .blocks = pack(size, stretches, bends, coarse),
            .loading = {.slow_forces = std::vector<Float3>(size),
                        .accelerations = std::vector<Float3>(size + batch_size)}});
  for (const Level::Particle& particle : level.particles) {
    layer.loading.inverse_masses.push_back(particle.pinned ? 0 : 1 / particle.mass);
  }
  layer.loading.inverse_masses.resize(size + batch_size);
  shares_ = shares_of(level);
  return next;
}

void Hierarchy::tie_last_layers(const Level& fine, const Level& coarse) {
  std::vector<std::vector<Restriction::Term>> terms(coarse.particles.size());
  for (int particle = 0; particle < count(fine.particles); ++particle) {
    const Tie& tie = coarse.ties[particle];
    Prolongation& prolongation = layers_[layers_.size() - 2].prolongations.emplace_back();
    prolongation.corners = tie.corners;
    for (int i = 0; i < 3; ++i) {
      prolongation.weights[i] = fine.particles[particle].pinned ? 0 : tie.weights[i];
      const float weight = averaging_weight(fine, coarse, particle, i);
      constexpr float negligible = 1e-7;
      if (weight > negligible) terms[tie.corners[i]].push_back({particle, weight});
    }
  }
  Restriction& restriction = layers_.back().restriction;
  restriction.starts = {0};
  for (const std::vector<Restriction::Term>& own : terms) {
    restriction.terms.insert(restriction.terms.end(), own.begin(), own.end());
    restriction.starts.push_back(count(restriction.terms));
  }
}

void Hierarchy::find_bounds(std::span<const Float3> positions) {
  if (strain_level_ == 0) return;
  for (int level = 1; level <= strain_level_; ++level) {
    average_level(level, {level == 1 ? positions : layers_[level - 1].places});
  }
  float largest = 0;
  for (const Block& block : layers_[strain_level_].blocks) {
    largest = std::max(largest, largest_strain(block, layers_[strain_level_].places));
  }
  bounds_ = {1 - allowed_strain - narrowing_ * largest, 1 + allowed_strain + largest};
}

StrainTrust Hierarchy::strain_trust() const {
  constexpr double concentration = 1.1;  // That a coarse cell may hide.
  return {concentration * (bounds_.longest - 1 - allowed_strain), strain_shares_};
}

std::vector<double> Hierarchy::slips() const {
  std::vector<double> values;
  for_each_slid(layers_, [&](float slid) { values.push_back(slid); });
  return values;
}

void Hierarchy::set_slips(std::span<const double> values) {
  std::size_t index = 0;
  for_each_slid(layers_, [&](float& slid) { slid = index < values.size() ? values[index++] : 0; });
}

void Hierarchy::set_wind(const Air& air, double time, std::span<const Float3> positions) {
  for_each_block(layers_[0].blocks,
                 [&](const Block& block) { sample_wind(block, air, time, positions, winds_); });
}

void Hierarchy::average_level(int level, const ForcePoints& finer) {
  Layer& layer = layers_[level];
  share_out_runs(
      count(layer.places), Block::usual_size / 8,
      [&](int first, int end) { average(first, end, layer.restriction, finer, layer.places); },
      Schedule::evenly);
}

/// Of that level and all coarser ones, from the places of the level before.
void Hierarchy::take_forces_from(int level, const SlowForces& slow) {
  if (level >= count(layers_)) return;
  average_level(level, {layers_[level - 1].places});
  take_forces_from(level + 1, slow);
  for (Block& block : layers_[level].blocks) {
    muslin::take_forces(block, {layers_[level].places}, slow, {}, layers_[level].loading);
    add_coarser_accelerations(level, block);
  }
}

void Hierarchy::add_coarser_accelerations(int level, const Block& block) {
  if (level + 1 == count(layers_)) return;
  add_from_coarser(block, layers_[level].prolongations, layers_[level + 1].loading.accelerations,
                   layers_[level].loading.accelerations);
}

void Hierarchy::take_forces(std::span<const Float3> positions, std::span<const Float3> velocities,
                            float step, SlowForces slow) {
  slow.winds = winds_;
  slow.areas = areas_;
  Layer& finest = layers_[0];
  const ForcePoints force_points{positions, velocities, damping_steps_ * step};
  const auto serve_finest = [&](int index) {
    muslin::take_forces(finest.blocks[index], force_points, slow, bounds_, finest.loading);
  };
  if (layers_.size() == 1) return share_out(count(finest.blocks), serve_finest);

  // The second level's blocks lie on both sides of the finest's, so that a thread that starts from
  // either end works on its own half of the cloth. The last job is all the other levels.
  average_level(1, force_points);
  Layer& second = layers_[1];
  const SlowForces without_air{.renew = slow.renew, .rate = slow.rate};
  const int before = count(second.blocks) / 2;
  const int jobs = count(finest.blocks) + count(second.blocks);
  share_out(jobs + 1, [&](int job) {
    if (job == jobs) return take_forces_from(2, without_air);
    if (job >= before && job < before + count(finest.blocks)) return serve_finest(job - before);
    muslin::take_forces(second.blocks[job < before ? job : job - count(finest.blocks)],
                        {second.places}, without_air, {}, second.loading);
  });
  for_each_block(second.blocks, [&](const Block& block) { add_coarser_accelerations(1, block); });
}

void Hierarchy::integrate(const StepUpdate& update, Particles& particles) {
  for_each_block(layers_[0].blocks, [&](const Block& block) {
    add_coarser_accelerations(0, block);
    muslin::integrate(block, layers_[0].loading.accelerations, update, particles);
  });
  for (const Block& block : layers_[0].blocks) limit_strain(block, bounds_, update.step, particles);
}

}  // namespace muslin
