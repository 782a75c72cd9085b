#include "solvers/realtime/contact/contacts.hpp"

#include <algorithm>
#include <numeric>

#include "solvers/realtime/contact/penalty.hpp"

namespace muslin {

Contacts::Contacts(Surfaces surfaces, float restitution)
    : surfaces_(std::move(surfaces)),
      restitution_(restitution),
      solids_(surfaces_),
      pairs_(surfaces_, solids_),
      colliders_(count(surfaces_.mesh.positions) - surfaces_.cloth_points),
      parting_(count(surfaces_.mesh.positions)),
      untangler_(surfaces_),
      exemptions_(surfaces_.cloth_points),
      deliveries_(pairs_.shares().size()),
      loads_(surfaces_.mesh.positions.size()),
      ballast_(surfaces_.cloth_points),
      needs_(surfaces_.cloth_points) {
  const int room = static_cast<int>(pairs_.shares()[0].touches.sources.capacity());
  for (Delivery& delivery : deliveries_) {
    delivery.forces.reserve(room);
    delivery.entries.reserve(4 * room);
    delivery.starts.resize(runs_for(surfaces_.cloth_points) + 1);
    delivery.squeezes.reserve(room / 2);
  }
  busy_.reserve(deliveries_.size());
  squeezes_.reserve(room / 2 * deliveries_.size());
}

void Contacts::begin_drive(const Drive& drive, Vec3 origin, Particles& particles) {
  solids_.begin(drive.colliders, origin, drive.duration);
  colliders_.begin(drive.colliders, origin, drive.duration);
  for (int i = 0; i < particles.cloth; ++i) exemptions_[i] = {.held = particles.is_pinned[i]};
  if (!untangler_.crossings.empty()) colliders_.place(0, particles);
  constexpr float remedy = 0.3F;  // Of the spacing, in the longest drive.
  untangler_.plan(particles.points, remedy * pairs_.spacing() / longest_drive, exemptions_);
  pairs_.begin(drive.duration, exemptions_);
  impulses_.assign(drive.contact_forces.size(), {});
}

/// Sorts the touches' points by their runs. The forces start as the touches' masses, in x.
void Contacts::address(int share, const Particles& particles) {
  Touches& touches = pairs_.shares()[share].touches;
  Delivery& delivery = deliveries_[share];
  const auto for_each_free_point = [&](int touch, const auto& visit) {
    const TouchBatch& batch = touches.batches[touch / batch_size];
    for (int i = 0; i < 4; ++i) {
      const int point = batch.points[i][touch % batch_size];
      const float weight = batch.weights[i][touch % batch_size];
      if (weight != 0 && point < particles.cloth && !exemptions_[point].held) visit(point, weight);
    }
  };
  delivery.forces.resize(batch_size * touches.batches.size());
  std::ranges::fill(delivery.starts, 0);
  for (int touch = 0; touch < touches.size(); ++touch) {
    float lever = 0;
    for_each_free_point(touch, [&](int point, float weight) {
      ++delivery.starts[point / run_length];
      lever += std::abs(weight);
    });
    // Beside a pin, a short lever would fling the free points.
    float& mass = touches.batches[touch / batch_size].masses[touch % batch_size];
    if (lever < 0.25F) mass = 0;
    delivery.forces[touch] = {.x = mass};
  }
  std::partial_sum(delivery.starts.begin(), delivery.starts.end(), delivery.starts.begin());
  delivery.entries.resize(delivery.starts.back());
  for (int touch = 0; touch < touches.size(); ++touch) {
    for_each_free_point(touch, [&](int point, float weight) {
      delivery.entries[--delivery.starts[point / run_length]] = {point, touch, weight};
    });
  }
}

/// Calls visit(particle, weight, its touch's force).
void Contacts::for_each_entry(Run run, const auto& visit) const {
  for (const int share : busy_) {
    const Delivery& delivery = deliveries_[share];
    const std::span<const Float3> forces = delivery.forces;
    const int first = delivery.starts[run.index];
    for (const auto [particle, touch, weight] :
         std::span(delivery.entries).subspan(first, delivery.starts[run.index + 1] - first)) {
      visit(particle, weight, forces[touch]);
    }
  }
}

void Contacts::add_forces(Run run, std::span<Float3> forces) const {
  for_each_entry(
      run, [=](int i, float weight, Float3 force) { forces[i] = forces[i] + weight * force; });
}

void Contacts::begin_round(Round round, Particles& particles, Hierarchy& hierarchy) {
  colliders_.place(round.time, particles);
  const std::span<PairList::Share> shares = pairs_.shares();
  pairs_.find_touches(particles, round, [&](int share) {
    Touches& touches = shares[share].touches;
    for (const Touch& remedy : share == 0 ? untangler_.remedies() : std::span<const Touch>()) {
      touches.add(remedy, {}, {});
    }
    start_touches(touches.batches, particles.velocities, round, restitution_);
    address(share, particles);
  });
  busy_.clear();
  for (int share = 0; share < count(shares); ++share) {
    if (shares[share].touches.size() > 0) busy_.push_back(share);
  }
  if (busy_.empty()) return;
  const std::span<Float3> values = hierarchy.values();
  hierarchy.accelerate(
      [&](int index) {
        const Run run(index, particles.cloth);
        std::fill(&values[run.first], &values[run.end], Float3{});
        for_each_entry(run, [=](int i, float weight, Float3 mass) {
          values[i].x += std::abs(weight) * mass.x;
        });
      },
      [&](int index) {
        const Run run(index, particles.cloth);
        std::copy(&values[run.first], &values[run.end], &loads_[run.first]);
      });
  share_out(count(busy_), [&](int i) { weigh_touches(shares[busy_[i]].touches.batches, loads_); });
}

void Contacts::press(const Particles& particles, float step) {
  share_out(count(busy_), [&](int i) {
    press_touches(pairs_.shares()[busy_[i]].touches.batches, particles.velocities, step,
                  deliveries_[busy_[i]].forces);
  });
  if (!impulses_.empty()) add_impulses(step);
}

/// A collider takes its part at one of the touch's points.
void Contacts::add_impulses(float step) {
  for (const int share : busy_) {
    const Touches& touches = pairs_.shares()[share].touches;
    for (int touch = 0; touch < touches.size(); ++touch) {
      const TouchBatch& batch = touches.batches[touch / batch_size];
      const Vec3 impulse = step * widened(deliveries_[share].forces[touch]);
      double rest = 0;
      for (int i = 0; i < 4; ++i) {
        const float weight = batch.weights[i][touch % batch_size];
        impulses_[batch.points[i][touch % batch_size]] += weight * impulse;
        rest -= weight;
      }
      impulses_[batch.points[3][touch % batch_size]] += rest * impulse;
    }
  }
}

/// Also hands each touch's friction back to its candidate.
void Contacts::collect_squeezes(int share) {
  PairList::Share& own = pairs_.shares()[share];
  std::vector<Squeeze>& squeezes = deliveries_[share].squeezes;
  squeezes.clear();
  PairList::for_each_source(own, [&](int touch, int list, Candidate& candidate) {
    const TouchBatch& batch = own.touches.batches[touch / batch_size];
    const int lane = touch % batch_size;
    candidate.shear = Touches::get(batch.shears, lane);
    if (batch.gaps[lane] >= Squeeze::widest * candidate.range) return;
    const auto& weights = batch.weights;
    squeezes.push_back({candidate.points,
                        {weights[0][lane], weights[1][lane], weights[2][lane], weights[3][lane]},
                        Touches::get(batch.normals, lane),
                        batch.gaps[lane],
                        candidate.range,
                        list == solid_list ? &candidate.separation.x : nullptr});
  });
}

void Contacts::end_round(Round round, Particles& particles) {
  share_out(count(busy_), [&](int i) {
    finish_touches(pairs_.shares()[busy_[i]].touches.batches, particles.velocities, round.step);
    collect_squeezes(busy_[i]);
  });
  squeezes_.clear();
  for (const int share : busy_) {
    const std::vector<Squeeze>& own = deliveries_[share].squeezes;
    squeezes_.insert(squeezes_.end(), own.begin(), own.end());
  }
  colliders_.heal(round);
  parting_.part(squeezes_, particles, colliders_);
}

// Cloth in a pinch is pressed from both sides, so it has no net load and gets no ballast.
void Contacts::adjust_ballast(std::span<const float> masses, float step) {
  constexpr float overloaded = 0.5F;  // Of the range, that is left.
  constexpr float aimed_depth = 0.4F;
  constexpr float kept_share = 0.9F;
  constexpr float unloaded = -1;
  const int cloth = surfaces_.cloth_points;
  for_each_run(cloth, [&](Run run) {
    std::fill(&loads_[run.first], &loads_[run.end - 1] + 1, Float3{});
    std::fill(&needs_[run.first], &needs_[run.end - 1] + 1, unloaded);
    if (!squeezes_.empty()) add_forces(run, loads_);
  });
  for (const Squeeze& squeeze : squeezes_) {
    float load = 0;  // An inner layer bears that of the outer one.
    for (const int point : squeeze.points) load = std::max(load, dot(loads_[point], loads_[point]));
    const float need =
        std::sqrt(load) * step * step / (contact_spring * aimed_depth * squeeze.range);
    for (const int point : squeeze.points) {
      if (point >= cloth) continue;
      needs_[point] = std::max(needs_[point], squeeze.gap < overloaded * squeeze.range ? need : 0);
    }
  }
  for_each_run(cloth, [&](Run run) {
    for (int i = run.first; i < run.end; ++i) {
      // It grows slowly, so that an impact is over before it has much.
      const float most = 2 * std::max(ballast_[i], masses[i]);
      const float kept = needs_[i] == unloaded ? kept_share * ballast_[i] : ballast_[i];
      const float wanted = std::max(kept, std::min(needs_[i], most));
      ballast_[i] = wanted > masses[i] ? wanted : 0;
    }
  });
}

void Contacts::end_drive(float duration, Particles& particles) {
  const Trees& trees = pairs_.trees();
  if (!trees.cloth_meets_cloth && trees.colliders.nodes.empty()) return;
  colliders_.place(duration, particles);
  untangler_.inspect(trees, particles.points);
}

ContactMemory Contacts::memory() const {
  return {pairs_.memory(), colliders_.dents(), ballast_, untangler_.crossings};
}

void Contacts::remember(ContactMemory memory) {
  pairs_.remember(std::move(memory.touching));
  colliders_.set_dents(memory.dents);
  std::copy_n(memory.ballast.begin(), std::min(memory.ballast.size(), ballast_.size()),
              ballast_.begin());
  const auto is_below = [](int index, const auto& list) {
    return index >= 0 && index < count(list);
  };
  std::erase_if(memory.crossings, [&](const EdgeAndFace& own) {
    return !is_below(own.edge[0], loads_) || !is_below(own.edge[1], loads_) ||
           !is_below(own.face, surfaces_.mesh.triangles);
  });
  untangler_.crossings = std::move(memory.crossings);
}

}  // namespace muslin
