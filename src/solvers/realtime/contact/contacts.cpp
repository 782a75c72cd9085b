#include "solvers/realtime/contact/contacts.hpp"

#include <algorithm>
#include <utility>

#include "solvers/realtime/contact/penalty.hpp"

namespace muslin {
namespace {

/// Of the spacing: how far a round may move a point without a force. Longer shifts would strain the
/// cloth, whose recoil would then call for longer ones still.
constexpr float shift_share = 0.2F;

}  // namespace

Contacts::Contacts(Surfaces surfaces, std::span<const Rigid> rigids, std::span<const float> masses,
                   float restitution)
    : surfaces_(std::move(surfaces)),
      restitution_(restitution),
      solids_(surfaces_),
      rigids_(surfaces_, rigids),
      pairs_(surfaces_, solids_, rigids_.rigids_at()),
      colliders_(count(surfaces_.mesh.positions) - surfaces_.cloth_points),
      pinches_(surfaces_.cloth_points, pairs_.spacing(), rigids_.rigids_at()),
      parting_(count(surfaces_.mesh.positions), shift_share * pairs_.spacing()),
      guards_(surfaces_.cloth_points, count(pairs_.shares()), shift_share * pairs_.spacing()),
      untangler_(surfaces_, count(pairs_.shares())),
      exemptions_(surfaces_.cloth_points),
      squeezes_(surfaces_.cloth_points, count(pairs_.shares()), PairList::room_for_touches),
      mobilities_(surfaces_.mesh.positions.size()),
      ballast_(masses) {
  while (deliveries_.size() < pairs_.shares().size()) {
    deliveries_.emplace_back(surfaces_.cloth_points, PairList::room_for_touches);
  }
  busy_.reserve(deliveries_.size());
}

void Contacts::begin_drive(const Drive& drive, Vec3 origin, float step, Particles& particles) {
  origin_ = origin;
  rigids_.begin(drive, origin, step);
  solids_.begin(drive.colliders, origin, drive.duration);
  colliders_.begin(drive.colliders, origin, drive.duration);
  for (int i = 0; i < particles.cloth; ++i) exemptions_[i] = {.held = particles.is_pinned[i]};
  if (!untangler_.crossings.empty()) place_colliders(0, particles);
  untangler_.plan(particles.points, pairs_.spacing(), exemptions_);
  pairs_.begin(drive.duration, exemptions_, untangler_.ages);
  impulses_ = drive.measures_forces ? ContactForces(surfaces_) : ContactForces();
}

void Contacts::place_colliders(float time, Particles& particles) {
  colliders_.place(time, particles);
  rigids_.place(time, particles, solids_);
}

void Contacts::begin_period(std::span<const Tautness> threads) {
  for (int i = 0; i < count(threads); ++i) ballast_.limit(i, threads[i], untangler_.ages[i] > 0);
}

/// Calls visit(particle, weight, its touch's force).
void Contacts::for_each_entry(Run run, const auto& visit) const {
  for (const int share : busy_) {
    const std::span<const Float3> forces = deliveries_[share].forces;
    for (const auto [particle, touch, weight] : deliveries_[share].entries_in(run.index)) {
      visit(particle, weight, forces[touch]);
    }
  }
}

void Contacts::add_forces(Run run, std::span<Float3> forces) const {
  for_each_entry(
      run, [=](int i, float weight, Float3 force) { forces[i] = forces[i] + weight * force; });
}

void Contacts::begin_round(Round round, Particles& particles, Hierarchy& hierarchy) {
  place_colliders(round.time, particles);
  const std::span<PairList::Share> shares = pairs_.shares();
  pairs_.find_touches(particles, round, [&](int share) {
    Touches& touches = shares[share].touches;
    if (share == 0) untangler_.add_remedies(particles.points, touches);
    start_touches(touches.batches, particles.velocities, round, restitution_);
    deliveries_[share].address(touches, surfaces_, particles, ballast_);
    deliveries_[share].sums.assign(impulses_.by_body.empty() ? 0 : touches.size(), {});
  });
  busy_.clear();
  for (int share = 0; share < count(shares); ++share) {
    if (shares[share].touches.size() > 0) busy_.push_back(share);
  }
  if (!busy_.empty()) {
    guards_.begin(particles);
    weigh(particles, hierarchy);
  }
  if (!rigids_.is_empty()) rigids_.begin_round(round, round_touches(), particles);
  is_first_step_ = true;
}

/// Finds how easily all the touches together move each point, and from that their masses.
void Contacts::weigh(const Particles& particles, Hierarchy& hierarchy) {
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
        std::copy(&values[run.first], &values[run.end], &mobilities_[run.first]);
      });
  share_out(count(busy_),
            [&](int i) { weigh_touches(pairs_.shares()[busy_[i]].touches.batches, mobilities_); });
}

void Contacts::press(const Particles& particles, float step) {
  share_out(count(busy_), [&](int i) {
    press_touches(pairs_.shares()[busy_[i]].touches.batches, particles.velocities, step,
                  deliveries_[busy_[i]].forces);
    deliveries_[busy_[i]].sum_up();
  });
  if (rigids_.is_empty()) return;
  if (std::exchange(is_first_step_, false)) {
    rigids_.find_clamps(round_touches(), particles, ballast_);
  }
  rigids_.take_step(round_touches(), impulses_);
}

/// Those of the round's touches.
void Contacts::add_impulses(float step, const Particles& particles) {
  for (const int share : busy_) {
    const Touches& touches = pairs_.shares()[share].touches;
    for (int touch = 0; touch < count(deliveries_[share].sums); ++touch) {
      const Vec3 impulse = step * widened(deliveries_[share].sums[touch]);
      if (impulse == Vec3{}) continue;
      const TouchBatch& batch = touches.batches[touch / batch_size];
      for (int i = 0; i < 4; ++i) {
        const int point = batch.points[i][touch % batch_size];
        if (point < particles.cloth) {
          impulses_.by_vertex[point] += batch.weights[i][touch % batch_size] * impulse;
        }
      }
      if (last_point_of(touches, touch) < particles.cloth) continue;
      const Bearing bearing(touches, touch, particles);
      impulses_.add(surfaces_.body_of[bearing.point], origin_ + widened(bearing.place),
                    bearing.sign * impulse);
    }
  }
}

bool Contacts::end_round(Round round, Particles& particles) {
  add_impulses(round.step, particles);
  rigids_.end_round(particles, ballast_);
  share_out(count(busy_), [&](int i) {
    const int index = busy_[i];
    PairList::Share& share = pairs_.shares()[index];
    finish_touches(share.touches.batches, particles.velocities, round.step);
    PairList::for_each_source(share, [&](int touch, int /*list*/, Candidate& candidate) {
      candidate.shear =
          Touches::get(share.touches.batches[touch / batch_size].shears, touch % batch_size);
    });
    guards_.post(index, share);
    if (squeezes_.collect(index, share)) untangler_.suspects[index] = 1;
  });
  bool has_grown = false;
  if (squeezes_.join(busy_)) {
    squeezes_.widen(busy_, pairs_.shares(), deliveries_);
    pinches_.mark(squeezes_.all(), particles.points, colliders_);
    has_grown = ballast_.grow(squeezes_.all(), mobilities_);
  }
  colliders_.heal(round);
  parting_.part(squeezes_.all(), particles, colliders_);
  if (!busy_.empty()) guards_.keep_sides(busy_, particles, untangler_.suspects);
  return has_grown;
}

void Contacts::end_drive(float duration, Particles& particles) {
  const Trees& trees = pairs_.trees();
  if (!trees.cloth_meets_cloth && trees.colliders.nodes.empty()) return;
  place_colliders(duration, particles);
  turn_ = (turn_ + 1) % Untangler::turns;
  untangler_.inspect(trees, particles.points, turn_);
}

ContactMemory Contacts::memory() const {
  return {pairs_.memory(),     colliders_.dents(), ballast_.masses, untangler_.crossings,
          untangler_.suspects, untangler_.ages,    turn_,           rigids_.touches};
}

void Contacts::turn(const Mat3& rotation) {
  const auto turn_one = [&](Float3& vector) { vector = narrowed(rotation * widened(vector)); };
  pairs_.for_each_remembered([&](int list, Candidate& own) {
    if (list != solid_list) turn_one(own.separation);
    turn_one(own.shear);
  });
  colliders_.for_each_vector(turn_one);
  for (SolidTouch& touch : rigids_.touches) touch.force = rotation * touch.force;
}

void Contacts::remember(ContactMemory memory) {
  pairs_.remember(std::move(memory.touching));
  colliders_.set_dents(memory.dents);
  std::copy_n(memory.ballast.begin(), std::min(memory.ballast.size(), ballast_.masses.size()),
              ballast_.masses.begin());
  const auto is_below = [](int index, const auto& list) {
    return index >= 0 && index < count(list);
  };
  std::erase_if(memory.crossings, [&](const EdgeAndFace& own) {
    return !is_below(own.edge[0], mobilities_) || !is_below(own.edge[1], mobilities_) ||
           !is_below(own.face, surfaces_.mesh.triangles);
  });
  untangler_.crossings = std::move(memory.crossings);
  if (memory.suspects.size() == deliveries_.size()) {
    untangler_.suspects = std::move(memory.suspects);
  }
  if (memory.ages.size() == exemptions_.size()) untangler_.ages = std::move(memory.ages);
  turn_ = wrapped(memory.turn, Untangler::turns);
  rigids_.touches = std::move(memory.solid_touches);
}

}  // namespace muslin
