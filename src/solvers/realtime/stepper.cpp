#include "solvers/realtime/stepper.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "collision/pair_search.hpp"
#include "geometry/triangle.hpp"
#include "physics/drag_law.hpp"
#include "solvers/realtime/hierarchy/torn_levels.hpp"
#include "solvers/realtime/motion.hpp"

namespace muslin {
namespace {

/// At which the momentum that only the added mass has is damped, 1/s. A curtain comes to rest
/// within seconds and a cracking hem soon stops ringing, while a sheet's swing is delayed by 2%.
constexpr float calming = 9;

std::vector<Level> levels_for(const Mesh& whole, std::span<const Bounds> bounds, bool hierarchy) {
  std::vector<Stiffness> stiffness;
  for (const Bounds& own : bounds) stiffness.push_back(own.membrane);
  return hierarchy ? levels_of(whole, stiffness) : single_level(whole, stiffness);
}

}  // namespace

Stepper::Stepper(const Model& model, const State& state, const RealtimeSettings& settings)
    : settings_(settings),
      layout_(model, state.rips),
      shell_(ShellAtRest(model, layout_.triangle_order())),
      rule_(model, shell_.bounds(), settings),
      whole_levels_(levels_for(layout_.whole, shell_.bounds(), settings.hierarchy)) {
  connect(model);
}

void Stepper::follow(const Model& model, const Rips& rips) {
  ContactMemory kept = contacts_ ? contacts_->memory() : ContactMemory();
  layout_.follow(model, rips);
  connect(model);
  if (contacts_) contacts_->remember({.dents = kept.dents, .ballast = kept.ballast});
  restart();
}

void Stepper::connect(const Model& model) {
  const int size = model.vertices();
  particles_ = Particles(size, count(model.surfaces.mesh.positions) - size);
  shell_.connect(layout_.triangles, size);
  gas_.emplace(model, layout_.triangles);
  cords_.emplace(model, layout_, shell_.bounds());
  masses_.clear();
  for (const int vertex : layout_.vertices) masses_.push_back(model.masses[vertex]);
  hierarchy_.emplace(torn_levels(whole_levels_, layout_.originals, layout_.triangles), masses_);
  if (model.surfaces.can_touch()) {
    contacts_.emplace(layout_.surfaces_of(model), model.rigids, masses_, settings_.restitution);
  }
  constexpr double immovable = 1e6;
  pin_mass_ = immovable * std::reduce(model.masses.begin(), model.masses.end());
  areas_.assign(size + batch_size, 0);
  for (int i = 0; i < 3 * count(model.rest); ++i) {
    areas_[layout_.triangles[i / 3][i % 3]] += model.rest[i / 3].corner_areas[i % 3];
  }
  inertia_.resize(size);
  slow_forces_.resize(areas_.size());
  winds_.resize(areas_.size());
  has_stepped_ = false;
}

FrameReport Stepper::advance(const Drive& drive, State& state) {
  steps_ = rule_.steps_in(drive.duration);
  step_ = drive.duration / steps_.total();
  FrameReport report;
  with_team(runs_for(particles_.cloth), [&](int /*index*/) {
    begin(drive, state);
    for (int period = 0; period < steps_.periods; ++period) take_period(drive, period);
    report = finish(drive, state);
  });
  return report;
}

void Stepper::take_period(const Drive& drive, int period) {
  weigh(drive);
  if (contacts_) contacts_->begin_period(shell_.tautness());
  const int steps = steps_.in_period();
  const int rounds = steps_.rounds;
  for (int index = 0; index < rounds; ++index) {
    const int first = period * steps + index * steps / rounds;
    const int end = period * steps + (index + 1) * steps / rounds;
    const Round round{first * step_, step_, end - first};
    if (contacts_) {
      if (index > 0) particles_.add_up();
      contacts_->begin_round(round, particles_, *hierarchy_);
    }
    for (int done = first; done < end; ++done) {
      if (done % steps_.stride == 0) find_slow_forces(drive);
      take_step(drive, done * step_);
    }
    if (contacts_ && contacts_->end_round(round, particles_) && index + 1 < rounds) {
      take_on_ballast();
    }
  }
  if (contacts_) contacts_->end_period();
}

void Stepper::take_step(const Drive& drive, float time) {
  const float kept = (1 - calming * step_) * std::exp(-drive.drag_rate * step_);
  if (!gas_->is_empty()) gas_->measure(particles_, *hierarchy_);
  shell_.stretch(particles_);
  cords_->pull(particles_, drive.time + time, step_);
  if (contacts_) contacts_->press(particles_, step_);
  const std::span<Float3> values = hierarchy_->values();
  hierarchy_->accelerate(
      [&](int index) {
        const Run run(index, particles_.cloth);
        shell_.collect(run, values);
        cords_->add_forces(run, values);
        grips_.note_pulls(run, values, slow_forces_);
        add_slow_forces(run, slow_forces_, inertia_, calming, particles_, values);
        if (contacts_) contacts_->add_forces(run, values);
        if (!gas_->is_empty()) gas_->add_buoyancy(run, drive.air.density, values);
        leashes_.add_forces(run, particles_, masses_, time, step_, values);
        grips_.add_forces(run, particles_, inertia_, time, step_, values);
      },
      [&](int index) {
        const Run run(index, particles_.cloth);
        integrate(run, values, step_, kept, particles_);
        grips_.place_pins(run, time + step_, particles_);
      });
  if (!gas_->is_empty()) gas_->push(drive.time + time + step_, step_, particles_);
}

void Stepper::find_slow_forces(const Drive& drive) {
  particles_.add_up();
  shell_.bend(particles_);
  const Float3 gravity = narrowed(drive.gravity);
  for_each_run(particles_.cloth, [&](Run run) {
    shell_.collect(run, slow_forces_);
    for (int i = run.first; i < run.end; ++i) {
      slow_forces_[i] = slow_forces_[i] + masses_[i] * gravity;
    }
    if (drive.air.density == 0) return;
    add_drag(run, {winds_, shell_.directors().normals, areas_}, drive.air.density,
             particles_.velocities, slow_forces_);
  });
}

/// Moves the offsets into the bases, and gives the hierarchy the masses of a period.
void Stepper::weigh(const Drive& drive) {
  const float stride = steps_.stride * step_;
  const float stopping = 2 * DragLaw(drive.air.density).normal;
  for_each_run(particles_.cloth, [&](Run run) {
    for (int i = run.first; i < run.end; ++i) {
      const Float3 base = particles_.bases[i] + particles_.offsets[i];
      particles_.offsets[i] = particles_.offsets[i] - (base - particles_.bases[i]);
      particles_.points[i] = particles_.bases[i] = base;
      // The air's drag is held for a stride, in which it must not turn the cloth back.
      const Float3 flow = winds_[i] - particles_.velocities[i];
      const float drag = stride * stopping * areas_[i] * std::sqrt(dot(flow, flow));
      inertia_[i].mass = std::max({masses_[i], drag, contacts_ ? contacts_->ballast(i) : 0});
    }
    grips_.weigh(run, pin_mass_, step_, inertia_);
  });
  shell_.rebase(particles_, step_, inertia_);
  cords_->weigh(step_, inertia_);
  hierarchy_->set_inertia(inertia_);
}

void Stepper::take_on_ballast() {
  for_each_run(particles_.cloth, [&](Run run) {
    for (int i = run.first; i < run.end; ++i) {
      inertia_[i].mass = std::max(inertia_[i].mass, contacts_->ballast(i));
    }
  });
  hierarchy_->set_inertia(inertia_);
}

void Stepper::begin(const Drive& drive, const State& state) {
  origin_ = origin_near(state.pose.positions);
  for_each_run(particles_.cloth, [&](Run run) {
    for (int i = run.first; i < run.end; ++i) {
      const int vertex = layout_.vertices[i];
      const Vec3 position = state.pose.positions[vertex] - origin_;
      particles_.points[i] = particles_.bases[i] = narrowed(position);
      particles_.offsets[i] = narrowed(position - widened(particles_.bases[i]));
      particles_.velocities[i] = narrowed(state.velocities[vertex]);
      if (!has_started_) shell_.directors().values[i] = narrowed(state.pose.directors[vertex]);
    }
    sample_wind(run, drive.air, drive.time + drive.duration / 2, origin_, particles_.points,
                winds_);
  });
  grips_.begin(drive.holds, state.pose.positions, layout_.particles, origin_, drive.duration,
               particles_);
  for (int fabric = 0; fabric < rule_.fabrics(); ++fabric) {
    shell_.set_dashpot(fabric, rule_.dashpot(fabric, step_));
  }
  shell_.prepare(particles_, steps_.stride * step_);
  if (!has_started_) shell_.start(particles_, state.frictions);
  has_started_ = has_stepped_ = true;
  gas_->states = state.gas;
  leashes_.begin(drive, layout_.particles, origin_);
  if (!contacts_) return;
  contacts_->rigids().states = state.rigids;
  contacts_->begin_drive(drive, origin_, step_, particles_);
}

FrameReport Stepper::finish(const Drive& drive, State& state) {
  particles_.add_up();
  const auto cloth = std::span(particles_.points).first(particles_.cloth);
  const Float3 sum = std::reduce(cloth.begin(), cloth.end());
  if (!std::isfinite(dot(sum, sum))) {
    throw std::runtime_error("the realtime solver lost hold of the cloth; try a shorter step");
  }
  for_each_run(particles_.cloth, [&](Run run) {
    for (int i = run.first; i < run.end; ++i) {
      const int vertex = layout_.vertices[i];
      state.pose.positions[vertex] =
          origin_ + (widened(particles_.bases[i]) + widened(particles_.offsets[i]));
      state.velocities[vertex] = widened(particles_.velocities[i]);
    }
  });
  for (const Hold& hold : drive.holds) {
    if (hold.is_rigid()) state.pose.positions[hold.vertex] = hold.target;
  }
  state.gas = gas_->states;
  FrameReport report{.steps = steps_.total()};
  if (drive.measures_forces) report.forces = mean_forces(drive.duration);
  if (!contacts_) return report;
  state.rigids = contacts_->rigids().states;
  contacts_->end_drive(drive.duration, particles_);
  report.crossings = count(contacts_->crossings());
  if (report.crossings == 0) return report;
  const auto [from, to] = contacts_->crossings()[0].edge;
  report.crossing_place = origin_ + widened(particles_.points[from] + particles_.points[to]) / 2;
  return report;
}

ContactForces Stepper::mean_forces(double duration) const {
  ContactForces forces;
  forces.by_vertex.resize(particles_.cloth);
  forces.of_holds.resize(particles_.cloth);
  grips_.for_each_pull([&](int particle, Float3 sum) {
    forces.of_holds[layout_.vertices[particle]] += widened(sum) / steps_.total();
  });
  if (!contacts_) return forces;
  const ContactForces& impulses = contacts_->impulses();
  for (int i = 0; i < particles_.cloth; ++i) {
    forces.by_vertex[layout_.vertices[i]] = impulses.by_vertex[i] / duration;
    if (particles_.is_pinned[i]) {
      forces.of_holds[layout_.vertices[i]] += impulses.by_vertex[i] / duration;
    }
  }
  for (const Vec3 impulse : impulses.by_body) forces.by_body.push_back(impulse / duration);
  for (const Vec3 impulse : impulses.torques) forces.torques.push_back(impulse / duration);
  return forces;
}

void Stepper::carry(const Affine& motion) {
  for (Grips::Aim& aim : grips_.aims) aim.target = motion(aim.target);
  has_stepped_ = false;  // The state has the directors, as they are turned now.
  if (contacts_ && motion.linear != scaling(1)) contacts_->turn(motion.linear);
}

void Stepper::update(State& state) const {
  if (!has_stepped_) return;
  for (int i = 0; i < particles_.cloth; ++i) {
    const Vec3 director = widened(shell_.directors().values[i]);
    if (norm(director) > 0) state.pose.directors[layout_.vertices[i]] = normalized(director);
  }
  shell_.copy_frictions(state.frictions);
}

RealtimeMemory Stepper::memory() const {
  return {.shell = has_started_ ? shell_.memory() : std::vector<float>(),
          .contacts = contacts_ ? contacts_->memory() : ContactMemory(),
          .aims = grips_.aims};
}

void Stepper::remember(RealtimeMemory memory) {
  has_started_ = shell_.remember(memory.shell);
  if (contacts_) contacts_->remember(std::move(memory.contacts));
  grips_.aims = std::move(memory.aims);
}

std::vector<Mesh> Stepper::coarse_meshes(const State& state) const {
  std::vector<Mesh> meshes;
  for (const Level& level : whole_levels_) {
    if (level.triangles.empty()) continue;
    meshes.push_back(
        {.positions = picked(state.pose.positions, picked(layout_.vertices, level.sources)),
         .triangles = level.triangles});
  }
  return meshes;
}

}  // namespace muslin
