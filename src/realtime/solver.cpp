#include "realtime/solver.hpp"

#include <utility>
#include <stdexcept>

#include "core/parallel.hpp"
#include "geometry/spatial_order.hpp"
#include "geometry/triangle.hpp"
#include "realtime/capacity.hpp"
#include "realtime/contacts.hpp"
#include "realtime/step_length.hpp"

namespace muslin {
namespace {

constexpr int most_shortening = 32;  // Of the step, for things that move fast.
constexpr int run_length = 4 * Block::usual_size;

Vec3 origin_near(std::span<const Vec3> points) {
  constexpr double unit = 8;  // m
  const Vec3 middle = centre(bounds(points)) / unit;
  return unit * Vec3{std::round(middle.x), std::round(middle.y), std::round(middle.z)};
}

/// Each cloth stays together.
std::vector<int> particle_order(const Mesh& mesh, const std::vector<int>& body_of) {
  std::vector<int> order;
  for (int first = 0; first < count(mesh.positions); first = count(order)) {
    const int size = std::ranges::count(body_of, body_of[first]);
    for (const int index : spatial_order(std::span(mesh.positions).subspan(first, size))) {
      order.push_back(first + index);
    }
  }
  return order;
}

}  // namespace

RealtimeSolver::RealtimeSolver(const Model& model, const Surfaces& surfaces,
                               const RealtimeSettings& settings)
    : model_(model),
      settings_(settings),
      longest_step_(settings.step ? *settings.step : default_step(model, surfaces)),
      origin_(origin_near(std::span(surfaces.mesh.positions).first(surfaces.cloth_points))),
      vertices_(particle_order(model.mesh, surfaces.body_of)),
      particles_of_(inverse_of(vertices_)),
      last_places_(vertices_.size()),
      published_(vertices_.size()) {
  const int size = count(surfaces.mesh.positions) + batch_size;  // Room for a whole last batch.
  particles_ = {.positions = std::vector<Float3>(size),
                .velocities = std::vector<Float3>(size),
                .inverse_masses = std::vector<float>(size),
                .cloth = surfaces.cloth_points};
  if (surfaces.can_touch()) contacts_ = std::make_unique<Contacts>(reordered(surfaces));
  const auto colliders = surfaces.mesh.positions.begin() + surfaces.cloth_points;
  load({.pose = {.positions = {surfaces.mesh.positions.begin(), colliders}},
        .velocities = std::vector<Vec3>(vertices_.size())},
       {colliders, surfaces.mesh.positions.end()});
}

RealtimeSolver::~RealtimeSolver() = default;

Surfaces RealtimeSolver::reordered(Surfaces surfaces) const {
  const std::vector<Vec3> positions = surfaces.mesh.positions;
  for (int point = 0; point < count(positions); ++point) {
    surfaces.mesh.positions[point] =
        positions[surfaces.is_cloth(point) ? vertices_[point] : point] - origin_;
  }
  for (Triangle& triangle : std::span(surfaces.mesh.triangles).first(surfaces.cloth_triangles)) {
    triangle = gather(particles_of_, triangle);
  }
  return surfaces;
}

void RealtimeSolver::load(const State& state, std::span<const Vec3> colliders) {
  last_step_ = state.last_step;
  const std::vector<Vec3>& earlier = last_step_ > 0 ? state.earlier_positions : state.pose.positions;
  for (int i = 0; i < particles_.cloth; ++i) {
    particles_.positions[i] = narrowed(state.pose.positions[vertices_[i]] - origin_);
    particles_.velocities[i] = narrowed(state.velocities[vertices_[i]]);
    last_places_[i] = narrowed(earlier[vertices_[i]] - origin_);
  }
  colliders_to_.clear();
  for (const Vec3 point : colliders) colliders_to_.push_back(point - origin_);
  colliders_from_ = colliders_to_;
  if (hierarchy_) hierarchy_->rehearse(last_places_);
  finish();
}

void RealtimeSolver::save(State& state) const {
  state.last_step = last_step_;
  for (auto* field : {&state.pose.positions, &state.velocities, &state.earlier_positions}) {
    field->resize(vertices_.size());
  }
  for (int i = 0; i < particles_.cloth; ++i) {
    state.pose.positions[vertices_[i]] = origin_ + widened(particles_.positions[i]);
    state.velocities[vertices_[i]] = widened(particles_.velocities[i]);
    state.earlier_positions[vertices_[i]] = origin_ + widened(last_places_[i]);
  }
}

void RealtimeSolver::prepare(std::span<const Hold> holds) {
  bool same = hierarchy_.has_value();
  int rigid = 0;
  for (const Hold& hold : holds) {
    if (std::isfinite(hold.stiffness)) continue;
    same = same && rigid < count(pinned_) && pinned_[rigid] == hold.vertex;
    ++rigid;
  }
  if (same && rigid == count(pinned_)) return;

  pinned_.clear();
  std::vector<bool> is_pinned(vertices_.size());
  for (const Hold& hold : holds) {
    if (std::isfinite(hold.stiffness)) continue;
    pinned_.push_back(hold.vertex);
    is_pinned[particles_of_[hold.vertex]] = true;
  }
  Mesh mesh;
  for (int i = 0; i < particles_.cloth; ++i) {
    mesh.positions.push_back(model_.mesh.positions[vertices_[i]]);
    particles_.inverse_masses[i] = is_pinned[i] ? 0 : 1 / model_.mass(vertices_[i]);
  }
  for (const Triangle& triangle : model_.mesh.triangles) {
    mesh.triangles.push_back(gather(particles_of_, triangle));
  }
  hierarchy_.emplace(finest_level(std::move(mesh), model_.cut, is_pinned), longest_step_,
                     settings_.hierarchy);
  hierarchy_->rehearse(last_places_);
  grips_.reserve(holds.size());
}

FrameReport RealtimeSolver::advance(const Drive& drive) {
  begin(drive);
  const double safe = contacts_ ? contacts_->safe_step(particles_) : longest_step_;
  const int steps = static_cast<int>(std::ceil(
      drive.duration / std::clamp(safe, longest_step_ / most_shortening, longest_step_) * (1 - 1e-9)));
  const float step = drive.duration / steps;
  const Impact impact{step, static_cast<float>(settings_.restitution)};
  look_ahead(step);
  for (int done = 0; done < steps; ++done) {
    if (contacts_) contacts_->look_ahead(particles_, done * step, step);
    hierarchy_->accelerate({.length = step,
                            .last_length = std::exchange(last_step_, step),
                            .gravity = narrowed(model_.gravity),
                            .air_density = static_cast<float>(drive.air.density)},
                           particles_.velocities);
    pull_to_targets((steps - done) * step, step);
    if (contacts_) contacts_->collide(particles_, done * step, impact);
    move(step, std::exp(-drive.slowing * step));
  }
  FrameReport report = finish();
  report.steps = steps;
  return report;
}

void RealtimeSolver::begin(const Drive& drive) {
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
  if (drive.air.density > 0) hierarchy_->set_wind(drive.air, drive.time, particles_.positions);
  if (contacts_) contacts_->begin_frame(particles_, colliders_from_, colliders_to_, drive.duration);
}

void RealtimeSolver::look_ahead(float step) {
  const std::span<Float3> places = hierarchy_->places();
  share_out_runs(particles_.cloth, run_length, [&](int first, int end) {
    for (int i = first; i < end; ++i) {
      places[i] = particles_.positions[i] + static_cast<float>(lead) * step * particles_.velocities[i];
    }
  });
}

/// A spring is implicit, so it may be as stiff as it likes.
void RealtimeSolver::pull_to_targets(float time_left, float step) {
  for (const auto& [particle, target, stiffness] : grips_) {
    Float3& velocity = particles_.velocities[particle];
    const Float3 way = target - particles_.positions[particle];
    if (std::isinf(stiffness)) {
      velocity = 1 / time_left * way;
    } else {
      const float pull = stiffness * step * particles_.inverse_masses[particle];
      velocity = 1 / (1 + pull * step) * (velocity + pull * way);
    }
  }
}

void RealtimeSolver::move(float step, float kept_speed) {
  hierarchy_->swap_places(last_places_);
  Float3* positions = particles_.positions.data();
  Float3* velocities = particles_.velocities.data();
  Float3* places = hierarchy_->places().data();
  share_out_runs(particles_.cloth, run_length, [=](int first, int end) {
    for (int i = first; i < end; ++i) {
      const Float3 position = positions[i] + step * velocities[i];
      const Float3 velocity = kept_speed * velocities[i];
      places[i] = position + static_cast<float>(lead) * step * velocity;
      positions[i] = position;
      if (kept_speed < 1) velocities[i] = velocity;
    }
  });
  for (int i = particles_.cloth; i < particles_.cloth + count(colliders_to_); ++i) {
    positions[i] = positions[i] + step * velocities[i];
  }
}

FrameReport RealtimeSolver::finish() {
  for (int i = 0; i < count(colliders_to_); ++i) {
    particles_.positions[particles_.cloth + i] = narrowed(colliders_to_[i]);
  }
  const Float3 origin = narrowed(origin_);
  Float3 sum;
  for (int vertex = 0; vertex < particles_.cloth; ++vertex) {
    const Float3 position = particles_.positions[particles_of_[vertex]];
    published_[vertex] = origin + position;
    sum = sum + position;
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
