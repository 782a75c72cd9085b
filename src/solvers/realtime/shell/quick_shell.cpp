#include "solvers/realtime/shell/quick_shell.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr int block_batches = 2 * run_length / batch_size;  // A vertex has about two triangles.

/// Verlet's step is stable while stiffness * step^2 / mass, with twice the dashpot's share, stays
/// below 4. The rest is left to contact.
constexpr float membrane_limit = 3.2F;

/// Calls visit(number) for all that change in a step.
void for_each_changing(auto& rest, auto& directors, auto& tautness, const auto& visit) {
  for (auto& own : tautness) visit(own.strain);
  const auto each = [&](auto& lists) {
    for (auto& numbers : lists) std::ranges::for_each(numbers, visit);
  };
  for (auto& batch : rest.membranes) {
    visit(batch.dashpot);
    each(batch.strains);
    each(batch.frictions);
  }
  for (auto& batch : rest.bends) {
    std::ranges::for_each(batch.curvatures, each);
    std::ranges::for_each(batch.frictions, each);
  }
  for (auto& lean : directors.leans) {
    visit(lean.x);
    visit(lean.y);
    visit(lean.z);
  }
}

}  // namespace

QuickShell::QuickShell(ShellAtRest rest) : rest_(std::move(rest)) {}

void QuickShell::for_each_block(const auto& body) {
  share_out_runs(
      count(triangles_), block_batches,
      [&](int first, int end) {
        const auto triangles = std::span(triangles_).subspan(first, end - first);
        body(MembraneBlock{triangles, std::span(rest_.membranes).subspan(first), rest_.materials},
             BendingBlock{triangles, std::span(rest_.bends).subspan(first),
                          std::span(votes_).subspan(first), rest_.materials});
      },
      Schedule::evenly);
}

/// Calls body(batch, lane, triangle).
void QuickShell::for_each_lane(const auto& body) const {
  for (int batch = 0; batch < count(rest_.triangles); ++batch) {
    for (int lane = 0; lane < batch_size && rest_.triangles[batch][lane] >= 0; ++lane) {
      body(batch, lane, rest_.triangles[batch][lane]);
    }
  }
}

void QuickShell::connect(std::span<const Triangle> triangles, int particles) {
  std::vector<int> slots;
  for (const Batched<int>& own : rest_.triangles) {
    for (int i = 0; i < 3 * batch_size; ++i) {
      const int triangle = own[i % batch_size];
      slots.push_back(triangles[triangle < 0 ? own[0] : triangle][i / batch_size]);
    }
  }
  const std::vector<int> corners = slots;
  scatter_ = Scatter(slots, 3 * batch_size * block_batches, particles);
  slots_.assign(scatter_.slots(), {});
  torque_slots_ = slots_;
  triangles_.resize(rest_.triangles.size());
  votes_.resize(triangles_.size());
  for (int i = 0; i < count(slots); i += batch_size) {
    TriangleBatch& batch = triangles_[i / batch_size / 3];
    for (int lane = 0; lane < batch_size; ++lane) {
      batch.corners[i / batch_size % 3][lane] = offset_of(corners[i + lane]);
      batch.slots[i / batch_size % 3][lane] = offset_of(slots[i + lane]);
    }
  }
  for (int batch = 0; batch < count(triangles_); ++batch) {
    triangles_[batch].fabric = rest_.bounds[rest_.triangles[batch][0]].fabric;
  }
  directors_ = Directors(particles);
  bending_masses_.resize(particles);
  tautness_.resize(particles);
  pinned_.clear();
}

int QuickShell::corner_of(int batch, int lane, int corner) const {
  return index_of(triangles_[batch].corners[corner][lane]);
}

// A triangle with three pins clamps its corners' directors, as in the accurate solver.
void QuickShell::prepare(const Particles& particles, float interval) {
  if (interval == interval_ && pinned_ == particles.is_pinned) return;
  interval_ = interval;
  pinned_ = particles.is_pinned;
  const auto is_clamp = [&](int batch, int lane) {
    return pinned_[corner_of(batch, lane, 0)] && pinned_[corner_of(batch, lane, 1)] &&
           pinned_[corner_of(batch, lane, 2)];
  };
  std::vector<float> turning(particles.cloth);
  std::vector<float> flipping(particles.cloth);  // Against a turn that is reversed in each pass.
  for_each_lane([&](int batch, int lane, int triangle) {
    const Bounds& bounds = rest_.bounds[triangle];
    const float gain = is_clamp(batch, lane) ? INFINITY : bending_gain(bounds, interval);
    for (int i = 0; i < 3; ++i) {
      turning[corner_of(batch, lane, i)] += gain * bounds.turning[i];
      flipping[corner_of(batch, lane, i)] += (2 * gain - bounds.steepness) * bounds.turning[i];
    }
  });
  std::vector<float> longest(particles.cloth);  // The edge to its neighbour.
  std::ranges::fill(directors_.areas, 0);
  for_each_lane([&](int batch, int lane, int triangle) {
    for (int i = 0; i < 3; ++i) {
      const int particle = corner_of(batch, lane, i);
      const bool votes = is_clamp(batch, lane) || std::isfinite(turning[particle]);
      votes_[batch][i][lane] = votes ? rest_.bends[batch].sides[i][lane] : 0;
      if (!votes) continue;
      directors_.areas[particle] += rest_.bounds[triangle].area;
      const float length = rest_.bends[batch].lengths[previous(i)][lane];
      if (length < longest[particle]) continue;
      longest[particle] = length;
      directors_.neighbours[particle] = corner_of(batch, lane, next(i));
    }
  });
  for (int i = 0; i < particles.cloth; ++i) {
    directors_.mobilities[i] = flipping[i] > 0 ? 1 / flipping[i] : 0;
  }
  set_bending_masses(turning);
}

/// A vertex that is lifted also turns its neighbours' normals, and their directors with them. That
/// counts where it is more than on a grid, as beside a sliver.
void QuickShell::set_bending_masses(std::span<const float> turning) {
  std::vector<float> lifting(bending_masses_.size());
  std::vector<float> swinging(lifting.size());
  for_each_lane([&](int batch, int lane, int triangle) {
    const Bounds& bounds = rest_.bounds[triangle];
    for (int i = 0; i < 3; ++i) {
      lifting[corner_of(batch, lane, i)] += bending_gain(bounds, interval_) * bounds.lifting[i];
      const int turned = corner_of(batch, lane, i);
      for (int k = 0; k < 3 && directors_.mobilities[turned] > 0; ++k) {
        const float turn = rest_.bends[batch].lengths[k][lane] / (2 * directors_.areas[turned]);
        swinging[corner_of(batch, lane, k)] += turn * turn * turning[turned];
      }
    }
  });
  constexpr float on_a_grid = 0.35F;
  for (int i = 0; i < count(lifting); ++i) {
    const float excess = std::max(swinging[i] - on_a_grid * lifting[i], 0.0F);
    bending_masses_[i] = bending_mass(lifting[i] + 2 * excess, interval_);
  }
}

void QuickShell::find_normals(const Particles& particles) {
  for_each_block([&](const MembraneBlock& /*membranes*/, const BendingBlock& block) {
    add_normals(block, particles.points, torque_slots_);
  });
}

void QuickShell::lean(const Particles& particles) {
  find_normals(particles);
  for_each_run(particles.cloth, [&](Run run) {
    scatter_.collect(run, torque_slots_, directors_.normals);
    take_leans(run, particles.points, directors_);
  });
}

void QuickShell::start(const Particles& particles, std::span<const YarnFriction> frictions) {
  for_each_changing(rest_, directors_, tautness_, [](float& number) { number = 0; });
  lean(particles);
  for_each_block([&](const MembraneBlock& membranes, const BendingBlock& bends) {
    rebase_membrane(membranes, particles, interval_, slots_);
    add_membrane_forces(membranes, particles, slots_);
    add_bending(bends, particles.points, directors_, interval_, slots_, torque_slots_);
  });
  std::ranges::fill(slots_, Float3{});
  std::ranges::fill(torque_slots_, Float3{});
  if (frictions.empty()) return;
  for_each_lane([&](int batch, int lane, int triangle) {
    const YarnFriction& own = frictions[triangle];
    for (int i = 0; i < 3; ++i) rest_.membranes[batch].frictions[i][lane] = own.membrane[i];
    for (int i = 0; i < 6; ++i) rest_.bends[batch].frictions[i / 2][i % 2][lane] = own.bending[i];
  });
}

void QuickShell::rebase(const Particles& particles, float step, std::span<Inertia> inertia) {
  for_each_block([&](const MembraneBlock& block, const BendingBlock& /*bends*/) {
    rebase_membrane(block, particles, step, slots_);
  });
  const float stretching = step * step / membrane_limit;
  for_each_run(particles.cloth, [&](Run run) {
    std::vector<Float3>& sums = directors_.torques;  // They are not needed between two passes.
    scatter_.collect(run, slots_, sums);
    for (int i = run.first; i < run.end; ++i) {
      inertia[i].stretching = stretching * (sums[i].y > 0 ? sums[i].x / sums[i].y : 1);
      const float strain = sums[i].y > 0 ? std::sqrt(sums[i].z / sums[i].y) - 1 : 0;
      tautness_[i] = {strain, strain - tautness_[i].strain};
      inertia[i].bending = bending_masses_[i];
    }
  });
}

void QuickShell::stretch(const Particles& particles) {
  for_each_block([&](const MembraneBlock& block, const BendingBlock& /*bends*/) {
    add_membrane_forces(block, particles, slots_);
  });
}

void QuickShell::bend(const Particles& particles) {
  const std::span<const Float3> points = particles.points;
  find_normals(particles);
  for_each_run(particles.cloth, [&](Run run) {
    scatter_.collect(run, torque_slots_, directors_.normals);
    carry_directors(run, points, directors_);
  });
  for_each_block([&](const MembraneBlock& /*membranes*/, const BendingBlock& block) {
    add_bending(block, points, directors_, interval_, slots_, torque_slots_);
  });
  for_each_run(particles.cloth, [&](Run run) {
    scatter_.collect(run, torque_slots_, directors_.torques);
    relax_directors(run, points, directors_);
  });
  for_each_block([&](const MembraneBlock& /*membranes*/, const BendingBlock& block) {
    add_turning_forces(block, points, directors_, slots_);
  });
}

void QuickShell::copy_frictions(std::vector<YarnFriction>& frictions) const {
  const auto has_friction = [](const QuickMaterial& material) {
    return std::ranges::any_of(material.laws,
                               [](const QuickLaw& law) { return law.friction + law.loss > 0; });
  };
  frictions.resize(std::ranges::any_of(rest_.materials, has_friction) ? rest_.bounds.size() : 0);
  if (frictions.empty()) return;
  for_each_lane([&](int batch, int lane, int triangle) {
    YarnFriction& own = frictions[triangle];
    for (int i = 0; i < 3; ++i) own.membrane[i] = rest_.membranes[batch].frictions[i][lane];
    for (int i = 0; i < 6; ++i) own.bending[i] = rest_.bends[batch].frictions[i / 2][i % 2][lane];
  });
}

std::vector<float> QuickShell::memory() const {
  std::vector<float> numbers;
  for_each_changing(rest_, directors_, tautness_, [&](float number) { numbers.push_back(number); });
  return numbers;
}

bool QuickShell::remember(std::span<const float> memory) {
  if (memory.size() != this->memory().size()) return false;
  auto next_number = memory.begin();
  for_each_changing(rest_, directors_, tautness_, [&](float& number) { number = *next_number++; });
  return true;
}

}  // namespace muslin
