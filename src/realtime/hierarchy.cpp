#include "realtime/hierarchy.hpp"

#include "core/parallel.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr double enough = 0.99;  // Of a stiffness; a further level is not worth the rest.

Hierarchy::Shares shares_of(const Level& level) {
  Hierarchy::Shares shares;
  double area = 0;
  for (int index = 0; index < count(level.faces); ++index) {
    const Triangle& triangle = level.mesh.triangles[index];
    if (is_clamped(level, triangle)) continue;
    const Level::Face& face = level.faces[index];
    const double own = norm(area_vector(gather(level.mesh.positions, triangle)));
    area += own;
    shares.stretch += own * std::min({face.borne.x / face.stretch.x, face.borne.y / face.stretch.y,
                                      face.borne.z / face.stretch.z});
    for (const int corner : triangle) {
      shares.bending += own / 3 * level.particles[corner].matter.bending_borne;
    }
  }
  if (area == 0) return {1, 1};
  return {shares.stretch / area, shares.bending / area};
}

bool wants_bending(const Level::Matter& matter) {
  return matter.bending_borne < enough || matter.damping_borne < enough * matter.damping;
}

bool wants_bending(const Level& level) {
  const auto wanting = std::ranges::count_if(level.particles, [](const Level::Particle& particle) {
    return particle.area > 0 && wants_bending(particle.matter);
  });
  return wanting > (1 - enough) * count(level.particles);
}

void for_each_block(std::vector<Block>& blocks, const auto& serve) {
  share_out(count(blocks), [&](int index) { serve(blocks[index]); });
}

}  // namespace

Hierarchy::Hierarchy(Level finest, double step, bool coarsens) {
  const int padded = batch_size * batches_for(count(finest.particles));
  for (const Level::Particle& particle : finest.particles) {
    areas_by_mass_.push_back(particle.area / particle.mass);
  }
  areas_by_mass_.resize(padded);
  winds_.resize(padded);

  Level level = std::move(finest);
  add_layer(level, step);
  while (coarsens && (shares_.stretch < enough || wants_bending(level))) {
    std::optional<Level> coarse = coarser_level(level);
    if (!coarse) break;
    add_layer(*coarse, step);
    tie_last_layers(level, *coarse);
    level = std::move(*coarse);
  }
}

void Hierarchy::add_layer(Level& level, double step) {
  const bool coarse = !layers_.empty();
  std::vector<Bend> bends;
  if (!coarse || wants_bending(level)) bends = fit_bends(level);
  bear_bending(level, step, bends);
  if (coarse) {  // The finest level's bends also give the normals.
    std::erase_if(bends, [](const Bend& bend) { return bend.share == 0 && bend.damping == 0; });
  }
  const int size = count(level.particles);
  Layer& layer = layers_.emplace_back(
      Layer{.triangles = level.mesh.triangles,
            .places = std::vector<Float3>(size),
            .blocks = pack(size, bear_stretch(level, step), bends, coarse),
            .accelerations = std::vector<Float3>(coarse ? size : 0)});
  for (const Level::Particle& particle : level.particles) {
    layer.responses.push_back(
        {.inverse_mass = particle.pinned ? 0 : static_cast<float>(1 / particle.mass)});
  }
  shares_ = shares_of(level);
}

void Hierarchy::tie_last_layers(const Level& fine, const Level& coarse) {
  std::vector<std::vector<Averages::Term>> terms(coarse.particles.size());
  for (int particle = 0; particle < count(fine.particles); ++particle) {
    const Tie& tie = coarse.ties[particle];
    Response& response = layers_[layers_.size() - 2].responses[particle];
    response.corners = tie.corners;
    for (int i = 0; i < 3; ++i) {
      response.weights[i] = fine.particles[particle].pinned ? 0 : tie.weights[i];
      const float weight = averaging_weight(fine, coarse, particle, i);
      constexpr float negligible = 1e-7;
      if (weight > negligible) terms[tie.corners[i]].push_back({particle, weight});
    }
  }
  Averages& averages = layers_.back().averages;
  averages.starts = {0};
  for (const std::vector<Averages::Term>& own : terms) {
    averages.terms.insert(averages.terms.end(), own.begin(), own.end());
    averages.starts.push_back(count(averages.terms));
  }
}

void Hierarchy::average_all() {
  for (int level = 1; level < count(layers_); ++level) {
    Layer& layer = layers_[level];
    for_each_block(layer.blocks, [&](const Block& block) {
      average(block, layer.averages, layers_[level - 1].places, layer.places);
    });
  }
}

std::span<const Float3> Hierarchy::accelerations_above(int level) const {
  static constexpr std::array<Float3, 1> none{};
  if (level + 1 == count(layers_)) return none;
  return layers_[level + 1].accelerations;
}

void Hierarchy::rehearse(std::span<const Float3> places) {
  std::ranges::copy(places, layers_[0].places.begin());
  average_all();
  for (Layer& layer : layers_) {
    for_each_block(layer.blocks, [&](Block& block) { forces_on(block, layer.places, {}); });
  }
}

void Hierarchy::set_wind(const Air& air, double time, std::span<const Float3> positions) {
  for_each_block(layers_[0].blocks,
                 [&](const Block& block) { sample_wind(block, air, time, positions, winds_); });
}

void Hierarchy::accelerate(const Step& step, std::span<Float3> velocities) {
  average_all();
  const float rate = 1 / std::max(step.length, step.last_length);
  for (int level = count(layers_) - 1; level > 0; --level) {
    Layer& layer = layers_[level];
    for_each_block(layer.blocks, [&](Block& block) {
      add_accelerations(block, forces_on(block, layer.places, {.rate = rate}), layer.responses,
                        accelerations_above(level), {}, layer.accelerations);
    });
  }
  Layer& finest = layers_[0];
  const bool has_air = step.air_density > 0;
  for_each_block(finest.blocks, [&](Block& block) {
    const Workspace& work = forces_on(block, finest.places, {.rate = rate, .normals = has_air});
    add_accelerations(block, work, finest.responses, accelerations_above(0),
                      {.kept = 1, .scale = step.length, .extra = step.gravity}, velocities);
    if (!has_air) return;
    add_drag(block, work, areas_by_mass_, winds_, step.air_density * step.length, velocities);
  });
}

}  // namespace muslin
