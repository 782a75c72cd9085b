#include "solvers/realtime/contact/contacts.hpp"

#include <algorithm>
#include <numeric>

#include "solvers/realtime/contact/penalty.hpp"

namespace muslin {

Contacts::Contacts(Surfaces surfaces, std::span<const float> masses, float restitution)
    : surfaces_(std::move(surfaces)),
      restitution_(restitution),
      solids_(surfaces_),
      pairs_(surfaces_, solids_),
      colliders_(count(surfaces_.mesh.positions) - surfaces_.cloth_points),
      pinches_(surfaces_.cloth_points),
      parting_(count(surfaces_.mesh.positions)),
      guards_(surfaces_.cloth_points),
      untangler_(surfaces_, count(pairs_.shares())),
      exemptions_(surfaces_.cloth_points),
      deliveries_(pairs_.shares().size()),
      mobilities_(surfaces_.mesh.positions.size()),
      ballast_(masses) {
  const int room = static_cast<int>(pairs_.shares()[0].touches.sources.capacity());
  for (Delivery& delivery : deliveries_) {
    delivery.forces.reserve(room);
    delivery.entries.reserve(4 * room);
    delivery.starts.resize(runs_for(surfaces_.cloth_points) + 1);
    delivery.guards.reserve(room);
    delivery.breached.reserve(room);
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
  untangler_.plan(particles.points, pairs_.spacing(), exemptions_);
  pairs_.begin(drive.duration, exemptions_, untangler_.ages);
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
    float firmness = 0;
    for_each_free_point(touch, [&](int point, float weight) {
      ++delivery.starts[point / run_length];
      lever += std::abs(weight);
      firmness += std::abs(weight) * ballast_.firmness(point);
    });
    // Beside a pin, a short lever would fling the free points.
    TouchBatch& batch = touches.batches[touch / batch_size];
    const int lane = touch % batch_size;
    if (lever < 0.25F) batch.masses[lane] = 0;
    delivery.forces[touch] = {.x = batch.masses[lane]};
    if (lever > 0 && std::max(batch.points[0][lane], batch.points[3][lane]) >= particles.cloth) {
      batch.masses[lane] *= std::sqrt(firmness / lever);
    }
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
    if (share == 0) untangler_.add_remedies(particles.points, touches);
    start_touches(touches.batches, particles.velocities, round, restitution_);
    address(share, particles);
  });
  busy_.clear();
  for (int share = 0; share < count(shares); ++share) {
    if (shares[share].touches.size() > 0) busy_.push_back(share);
  }
  // DBG<
  if (ENV("STAT", 0)) {
    static long n = 0, c = 0, t = 0, e = 0, q = 0;
    ++n;
    for (auto& s : shares) {
      c += s.candidates[0].size() + s.candidates[1].size();
      t += s.touches.size();
    }
    for (auto& d : deliveries_) e += d.entries.size();
    q += squeezes_.size();
    if (n % 400 == 0) {
      printf("c cand %ld touch %ld entries %ld squeezes %ld\n", c / 400, t / 400, e / 400, q / 400);
      c = t = e = q = 0;
    }
  }
  // DBG>
  if (busy_.empty()) return;
  guards_.begin(particles);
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
            [&](int i) { weigh_touches(shares[busy_[i]].touches.batches, mobilities_); });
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
  deliveries_[share].guards.clear();
  PairList::for_each_source(own, [&](int touch, int list, Candidate& candidate) {
    const TouchBatch& batch = own.touches.batches[touch / batch_size];
    const int lane = touch % batch_size;
    candidate.shear = Touches::get(batch.shears, lane);
    const float range = candidate.range;
    const bool is_cloth =
        std::max(candidate.points[0], candidate.points[3]) < surfaces_.cloth_points;
    if (is_cloth && !own.touches.sources[touch].is_crossed) {
      constexpr float clearance = 0.05F;  // Of the range.
      deliveries_[share].guards.push_back({candidate.points, Touches::get(batch.normals, lane),
                                           first_side_of(list), clearance * range});
      candidate.separation = {};
    }
    if (batch.gaps[lane] >= Squeeze::widest * range) return;
    if (batch.gaps[lane] < 0) untangler_.suspects[share] = 1;
    const auto& weights = batch.weights;
    squeezes.push_back({candidate.points,
                        {weights[0][lane], weights[1][lane], weights[2][lane], weights[3][lane]},
                        Touches::get(batch.normals, lane),
                        batch.gaps[lane],
                        range,
                        list == solid_list ? &candidate.separation.x : nullptr,
                        candidate.is_creased});
  });
}

void Contacts::keep_sides(Particles& particles) {
  constexpr int most_passes = 12;
  particles.add_up();
  for (int pass = 0, breaches = 1; pass < most_passes && breaches > 0; ++pass) {
    share_out(count(busy_), [&](int i) {
      Delivery& own = deliveries_[busy_[i]];
      own.breached.clear();
      for (int index = 0; index < count(own.guards); ++index) {
        if (pass > 0 && !guards_.was_pushed(own.guards[index], pass - 1)) continue;
        if (guards_.is_breached(own.guards[index], particles)) own.breached.push_back(index);
      }
    });
    breaches = 0;
    for (const int share : busy_) {
      for (const int index : deliveries_[share].breached) {
        guards_.push(deliveries_[share].guards[index], pass, particles);
        untangler_.suspects[share] = 1;
        ++breaches;
      }
    }
  }
}

bool Contacts::end_round(Round round, Particles& particles) {
  share_out(count(busy_), [&](int i) {
    finish_touches(pairs_.shares()[busy_[i]].touches.batches, particles.velocities, round.step);
    collect_squeezes(busy_[i]);
  });
  squeezes_.clear();
  for (const int share : busy_) {
    const std::vector<Squeeze>& own = deliveries_[share].squeezes;
    squeezes_.insert(squeezes_.end(), own.begin(), own.end());
  }
  bool has_grown = false;
  if (Ballast::is_needed(squeezes_)) {
    pinches_.mark(squeezes_, particles.points, colliders_);
    has_grown = ballast_.grow(squeezes_, mobilities_);
  }
  colliders_.heal(round);
  // DBG<
  static const bool dbg = getenv("DBG2");
  std::vector<Squeeze> before;
  if (dbg) before = squeezes_;
  // DBG>
  parting_.part(squeezes_, particles, colliders_);
  if (!busy_.empty()) keep_sides(particles);
  // DBG<
  if (dbg) {
    static double now = 0;
    now += round.length();
    static int shown = 0;
    static int last = 0;
    static std::vector<char> old;
    old.resize(mobilities_.size());
    for (int i = 0; i < particles.cloth; ++i)
      particles.points[i] = particles.bases[i] + particles.offsets[i];
    colliders_.place(round.time + round.length(), particles);
    static Untangler u(surfaces_, count(deliveries_));
    std::ranges::fill(u.suspects, 1);
    u.inspect(pairs_.trees(), particles.points, 0);
    if (getenv("Q")) {
      Quartet q;
      sscanf(getenv("Q"), "%d %d %d %d", &q[0], &q[1], &q[2], &q[3]);
      float worst = 9;
      for (auto& s : before) worst = std::min(worst, s.gap / s.range);
      float vm = 0;
      for (int i = 0; i < particles.cloth; ++i)
        vm = std::max(vm, dot(particles.velocities[i], particles.velocities[i]));
      printf("T %.4f X %d sq %d worst %.2f vmax %.2f:", now, count(u.crossings), count(before),
             worst, std::sqrt(vm));
      for (auto& s : pairs_.shares())
        for (int l = 0; l < 2; ++l)
          for (auto& k : s.candidates[l])
            if (k.points == q)
              printf(" sep %.2f %.2f %.2f r %.2f", k.separation.x * 1e3, k.separation.y * 1e3,
                     k.separation.z * 1e3, k.range * 1e3);
      for (int i = 0; i < count(before); ++i)
        if (before[i].points == q)
          printf(" gap %.2f -> %.2f f %.3f", before[i].gap * 1e3, squeezes_[i].gap * 1e3, 0.);
      for (int i = 0; i < count(before); ++i)
        if (auto& s = before[i]; s.gap / s.range == worst)
          printf(
              " W %d %d %d %d w %.2f %.2f %.2f %.2f n %.2f %.2f %.2f r %.2f f %.3g ->%.2f b %.2g",
              s.points[0], s.points[1], s.points[2], s.points[3], s.weights[0], s.weights[1],
              s.weights[2], s.weights[3], s.normal.x, s.normal.y, s.normal.z, s.range * 1e3,
              1. * squeezes_[i].is_pinched, squeezes_[i].gap / s.range,
              s.points[0] < particles.cloth ? ballast(s.points[0]) : 0);
      puts("");
    }
    std::vector<char> mark(old.size());
    for (auto& c : u.crossings) {
      auto t = surfaces_.mesh.triangles[c.face];
      std::array<int, 5> P{c.edge[0], c.edge[1], t[0], t[1], t[2]};
      bool isnew = true;
      for (int p : P) {
        if (old[p] ||
            (p < particles.cloth && (exemptions_[p].from_cloth || exemptions_[p].from_colliders)))
          isnew = false;
      }
      for (int p : P) mark[p] = 1;
      if (!isnew || shown++ > atoi(getenv("DBG2"))) continue;
      for (int p : P) old[p] = 1;
      printf("t %.4f n %d sq %d dents %d X %d %d | %d %d %d\n", now, count(u.crossings),
             count(squeezes_), count(colliders_.dents()), P[0], P[1], P[2], P[3], P[4]);
      for (int p : P) {
        auto x = particles.points[p];
        auto v = particles.velocities[p];
        printf("   %d x %.2f %.2f %.2f v %.2f %.2f %.2f b %.2g dent %.1f\n", p, x.x * 1e3,
               x.y * 1e3, x.z * 1e3, v.x, v.y, v.z, p < particles.cloth ? ballast(p) : 0,
               p < particles.cloth ? 0 : 1e3 * colliders_.depth_at(p - particles.cloth));
      }
      auto in = [&](Quartet q) {
        return std::ranges::all_of(q, [&](int p) { return std::ranges::count(P, p) > 0; });
      };
      for (auto& s : pairs_.shares())
        for (int l = 0; l < 2; ++l)
          for (auto& k : s.candidates[l])
            if (in(k.points)) {
              printf("  cand %d: %d %d %d %d sep %.2f %.2f %.2f r %.2f", l, k.points[0],
                     k.points[1], k.points[2], k.points[3], k.separation.x * 1e3,
                     k.separation.y * 1e3, k.separation.z * 1e3, k.range * 1e3);
              for (int i = 0; i < count(before); ++i)
                if (before[i].points == k.points)
                  printf(" gap %.2f -> %.2f w %.2f %.2f %.2f %.2f", before[i].gap * 1e3,
                         squeezes_[i].gap * 1e3, before[i].weights[0], before[i].weights[1],
                         before[i].weights[2], before[i].weights[3]);
              puts("");
            }
    }
    old = mark;
    (void)last;
  }
  // DBG>
  return has_grown;
}

void Contacts::end_drive(float duration, Particles& particles) {
  const Trees& trees = pairs_.trees();
  if (!trees.cloth_meets_cloth && trees.colliders.nodes.empty()) return;
  colliders_.place(duration, particles);
  turn_ = (turn_ + 1) % Untangler::turns;
  untangler_.inspect(trees, particles.points, turn_);
}

ContactMemory Contacts::memory() const {
  return {pairs_.memory(),
          colliders_.dents(),
          ballast_.masses,
          untangler_.crossings,
          untangler_.suspects,
          untangler_.ages,
          turn_};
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
  if (memory.suspects.size() == deliveries_.size())
    untangler_.suspects = std::move(memory.suspects);
  if (memory.ages.size() == exemptions_.size()) untangler_.ages = std::move(memory.ages);
  turn_ = wrapped(memory.turn, Untangler::turns);
}

}  // namespace muslin
