#include "solvers/realtime/stepper.hpp"

#include <cassert>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/parallel.hpp"
#include "base/team.hpp"
#include "collision/pair_search.hpp"
#include "geometry/spatial_order.hpp"
#include "geometry/triangle.hpp"
#include "solvers/realtime/contact/contacts.hpp"

namespace muslin {
namespace {

constexpr int most_shortening = 32;  // Of the step, for things that move fast.

/// Each cloth stays together.
std::vector<int> particle_order(const Mesh& mesh, const std::vector<int>& body_of) {
  std::map<int, std::vector<int>> cloths;
  for (int vertex = 0; vertex < count(mesh.positions); ++vertex) {
    cloths[body_of[vertex]].push_back(vertex);
  }
  std::vector<int> order;
  for (const auto& [body, vertices] : cloths) {
    std::vector<Vec3> positions;
    for (const int vertex : vertices) positions.push_back(mesh.positions[vertex]);
    for (const int index : spatial_order(positions)) order.push_back(vertices[index]);
  }
  return order;
}

}  // namespace

Stepper::Stepper(const Model& model, const RealtimeSettings& settings, StepPlan plan,
                 std::span<const Hold> holds)
    : model_(model),
      settings_(settings),
      plan_(plan),
      bounds_matter_(model.cut.can_tear()),
      origin_(
          origin_near(std::span(model.surfaces.mesh.positions).first(model.surfaces.cloth_points))),
      vertices_(particle_order(model.mesh, model.surfaces.body_of)),
      particles_of_(inverse_of(vertices_)),
      particles_(model.surfaces.cloth_points,
                 count(model.surfaces.mesh.positions) - model.surfaces.cloth_points),
      gas_(model, particles_of_),
      last_positions_(vertices_.size()),
      last_velocities_(vertices_.size()),
      published_(vertices_.size()) {
  parallel_invoke([&] { make_hierarchy(holds); },
                  [&] {
                    if (model.surfaces.can_touch()) {
                      contacts_ = std::make_unique<Contacts>(reordered(model.surfaces));
                    }
                  });
  const auto colliders = model.surfaces.mesh.positions.begin() + model.surfaces.cloth_points;
  load({.pose = {.positions = {model.surfaces.mesh.positions.begin(), colliders}},
        .velocities = std::vector<Vec3>(vertices_.size())},
       {}, {colliders, model.surfaces.mesh.positions.end()});
}

Stepper::~Stepper() = default;

Surfaces Stepper::reordered(Surfaces surfaces) const {
  const std::vector<Vec3> positions = surfaces.mesh.positions;
  const std::vector<ContactMaterial> materials = surfaces.materials;
  for (int i = 0; i < surfaces.cloth_points; ++i) surfaces.materials[i] = materials[vertices_[i]];
  std::ranges::sort(std::span(surfaces.body_of).first(surfaces.cloth_points));
  for (int point = 0; point < count(positions); ++point) {
    surfaces.mesh.positions[point] =
        positions[surfaces.is_cloth(point) ? vertices_[point] : point] - origin_;
  }
  for (Body& body : surfaces.bodies) body.shape.placement.shift += -1 * origin_;
  for (Triangle& triangle : std::span(surfaces.mesh.triangles).first(surfaces.cloth_triangles)) {
    triangle = gather(particles_of_, triangle);
  }
  return surfaces;
}

void Stepper::load(const State& state, const RealtimeMemory& memory,
                   std::span<const Vec3> colliders) {
  assert(state.pose.positions.size() == vertices_.size());
  const bool remembers = memory.last_positions.size() == vertices_.size() &&
                         memory.last_velocities.size() == vertices_.size();
  last_step_ = remembers ? memory.last_step : 0;
  if (!state.gas.empty()) gas_.states = state.gas;
  for (int i = 0; i < particles_.cloth; ++i) {
    particles_.positions[i] = narrowed(state.pose.positions[vertices_[i]] - origin_);
    particles_.velocities[i] = narrowed(state.velocities[vertices_[i]]);
    const bool has_past = last_step_ > 0;
    last_positions_[i] = has_past ? narrowed(memory.last_positions[vertices_[i]] - origin_)
                                  : particles_.positions[i];
    last_velocities_[i] = has_past ? narrowed(memory.last_velocities[vertices_[i]]) : Float3{};
  }
  colliders_to_.clear();
  for (const Vec3 point : colliders) colliders_to_.push_back(point - origin_);
  colliders_from_ = colliders_to_;
  prime_dampers();
  hierarchy_->set_slips(memory.slips);
  finish();
}

void Stepper::update(State& state) const {
  state.gas = gas_.states;
  state.pose.positions.resize(vertices_.size());
  state.velocities.resize(vertices_.size());
  for (int i = 0; i < particles_.cloth; ++i) {
    state.pose.positions[vertices_[i]] = origin_ + widened(particles_.positions[i]);
    state.velocities[vertices_[i]] = widened(particles_.velocities[i]);
  }
}

RealtimeMemory Stepper::memory() const {
  RealtimeMemory memory{.last_step = last_step_, .slips = hierarchy_->slips()};
  for (const int particle : particles_of_) {
    memory.last_positions.push_back(origin_ + widened(last_positions_[particle]));
    memory.last_velocities.push_back(widened(last_velocities_[particle]));
  }
  return memory;
}

void Stepper::prepare(std::span<const Hold> holds) {
  if (make_hierarchy(holds)) prime_dampers();
}

/// Unless there is one for those holds.
bool Stepper::make_hierarchy(std::span<const Hold> holds) {
  bool same = hierarchy_.has_value();
  int rigid = 0;
  for (const Hold& hold : holds) {
    if (!hold.is_rigid()) continue;
    same = same && rigid < count(pinned_) && pinned_[rigid] == hold.vertex;
    ++rigid;
  }
  if (same && rigid == count(pinned_)) return false;

  pinned_.clear();
  std::vector<bool> is_pinned(vertices_.size());
  for (const Hold& hold : holds) {
    if (!hold.is_rigid()) continue;
    pinned_.push_back(hold.vertex);
    is_pinned[particles_of_[hold.vertex]] = true;
  }
  hierarchy_.emplace(finest_level(model_, vertices_, is_pinned), plan_, settings_.hierarchy);
  std::ranges::copy(hierarchy_->layers()[0].loading.inverse_masses,
                    particles_.inverse_masses.begin());
  grips_.reserve(holds.size());
  return true;
}

/// Makes the dampers remember what they did when the slow forces were last found.
void Stepper::prime_dampers() {
  hierarchy_->take_forces(last_positions_, last_velocities_, last_step_, {.renew = true});
}

FrameReport Stepper::advance(const Drive& drive) {
  begin(drive);
  particles_.impulses.assign(
      drive.contact_forces.empty() || !contacts_ ? 0 : particles_.positions.size(), {});
  const double safe = contacts_ ? contacts_->safe_step(particles_) : plan_.step;
  const double stride = plan_.stride * std::clamp(safe, plan_.step / most_shortening, plan_.step);
  const int steps =
      plan_.stride * static_cast<int>(std::ceil(drive.duration / stride * (1 - 1e-9)));
  with_team(threads(), [&](int /*index*/) {
    for (int done = 0; done < steps; ++done) take_step(drive, done, steps);
  });
  if (bounds_matter_) hierarchy_->find_bounds(particles_.positions);
  for (int i = 0; i < count(drive.contact_forces) && contacts_; ++i) {
    drive.contact_forces[i] =
        widened(particles_.impulses[i < particles_.cloth ? particles_of_[i] : i]) / drive.duration;
  }
  FrameReport report = finish();
  report.steps = steps;
  return report;
}

void Stepper::take_step(const Drive& drive, int done, int steps) {
  const float step = drive.duration / steps;
  const float time = done * step;
  if (done == steps - plan_.stride) {
    std::copy_n(particles_.positions.begin(), particles_.cloth, last_positions_.begin());
    std::copy_n(particles_.velocities.begin(), particles_.cloth, last_velocities_.begin());
  }
  if (contacts_) contacts_->look_ahead(particles_, time, step);
  hierarchy_->take_forces(
      particles_.positions, particles_.velocities, step,
      {.renew = done % plan_.stride == 0,
       .rate = 1 / (plan_.stride * std::max(step, std::exchange(last_step_, step))),
       .interval = plan_.stride * step,
       .air_density = static_cast<float>(drive.air.density)});
  hierarchy_->integrate({.step = step,
                         .kept_speed = static_cast<float>(std::exp(-drive.drag_rate * step)),
                         .gravity = narrowed(drive.gravity)},
                        particles_);
  gas_.push(drive.time + time + step, step, drive.air.density, particles_);
  pull_to_targets((steps - done) * step, step);
  if (contacts_) {
    drift(particles_.cloth, particles_.cloth + count(colliders_to_), step, particles_);
    contacts_->collide(particles_, time, {step, static_cast<float>(settings_.restitution)});
    drift(0, particles_.cloth, step, particles_);
  }
  std::swap(particles_.positions, particles_.ends);
}

void Stepper::begin(const Drive& drive) {
  prepare(drive.holds);
  grips_.clear();
  for (const auto& [vertex, target, stiffness] : drive.holds) {
    grips_.push_back(
        {particles_of_[vertex], narrowed(target - origin_), static_cast<float>(stiffness)});
  }
  std::swap(colliders_from_, colliders_to_);
  for (int i = 0; i < count(colliders_to_); ++i) {
    colliders_to_[i] = drive.colliders[i] - origin_;
    particles_.velocities[particles_.cloth + i] =
        narrowed((colliders_to_[i] - colliders_from_[i]) / drive.duration);
  }
  hierarchy_->find_bounds(particles_.positions);
  if (drive.air.density > 0) hierarchy_->set_wind(drive.air, drive.time, particles_.positions);
  if (contacts_) contacts_->begin_frame(particles_, colliders_from_, colliders_to_, drive.duration);
}

/// A spring is implicit, so it may be as stiff as it likes.
void Stepper::pull_to_targets(float time_left, float step) {
  for (const auto& [particle, target, stiffness] : grips_) {
    Float3& velocity = particles_.velocities[particle];
    const Float3 way = target - particles_.positions[particle];
    if (std::isinf(stiffness)) {
      velocity = 1 / time_left * way;
    } else {
      const float pull = stiffness * step * particles_.inverse_masses[particle];
      velocity = 1 / (1 + pull * step) * (velocity + pull * way);
    }
    particles_.ends[particle] = particles_.positions[particle] + step * velocity;
  }
}

FrameReport Stepper::finish() {
  for (int i = 0; i < count(colliders_to_); ++i) {
    particles_.positions[particles_.cloth + i] = narrowed(colliders_to_[i]);
  }
  const Float3 origin = narrowed(origin_);
  Float3 sum;
  for (int vertex = 0; vertex < particles_.cloth; ++vertex) {
    published_[vertex] = origin + particles_.positions[particles_of_[vertex]];
    sum = sum + published_[vertex];
  }
  if (!std::isfinite(dot(sum, sum))) {
    throw std::runtime_error("the realtime solver lost hold of the cloth; try a shorter step");
  }
  if (!contacts_) return {};
  const std::vector<Crossing>& crossings = contacts_->inspect(particles_, colliders_to_);
  if (crossings.empty()) return {};
  return {.crossings = count(crossings), .crossing_place = origin_ + crossings[0].place};
}

}  // namespace muslin
