#include "solvers/accurate/dents.hpp"

#include <algorithm>
#include <map>

#include "solvers/accurate/pinches.hpp"

namespace muslin {
namespace {

/// Of an allowance that no pinch asks for, this share is left after each look, and each step.
constexpr double fading = 0.4;

/// In gaps. A dent that has lost its contacts must not shoot through the cloth to its target.
constexpr double stride = 2;

/// In gaps. With less allowance than this, a point follows its animation again.
constexpr double negligible = 0.05;

}  // namespace

Dents::Dents(const Forcing& forcing, const FineSurfaces& surfaces, const std::vector<bool>& held,
             const AccurateMemory& memory, TimeStep& step, Newton& newton)
    : surfaces_(surfaces),
      step_(step),
      newton_(newton),
      animated_(step.inputs.animated_points),
      gap_(surfaces.widest_gap()),
      grips_(grips_of(held)),
      springs_(animated_.size(), -1) {
  const std::vector<Controls::Collider>& steered = forcing.controls.colliders;
  for (int collider = 0; collider < surfaces_.colliders(); ++collider) {
    const bool moves = forcing.model.trajectories.contains(collider) ||
                       (collider < count(steered) && !steered[collider].points.empty());
    grips_.insert(grips_.end(), surfaces_.collider_points(collider).size(),
                  moves ? Grip::driven : Grip::fixed);
    can_close_ =
        can_close_ ||
        (moves && (surfaces_.colliders() > 1 || forcing.deforms(surfaces_.cloths + collider)));
  }
  if (!memory.dents.empty()) carry_on(memory);
}

void Dents::add(int point, Vec3 position, double allowance, Vec3 way_out) {
  springs_[point] = count(needed_);
  needed_.push_back(0);
  grips_[point] = Grip::yielding;
  points_.push_back(point);
  step_.yielding.springs.push_back(
      {animated_[point], way_out, surfaces_.areas[point], allowance, stride * gap_});
  step_.contact.add_unknown(point);
  newton_.add_point(position);
}

void Dents::carry_on(const AccurateMemory& memory) {
  const std::vector<Vec3>& start = step_.inputs.start_points;
  std::vector<Vec3> ends = animated_;
  std::ranges::copy(newton_.iterate().pose.positions, ends.begin());
  for (const Dent& dent : memory.dents) ends[dent.point] += dent.offset;

  // A dent slides with its collider, but keeps its gap to the cloth that it presses hardest.
  std::map<int, std::pair<double, Vec3>> shifts;
  for (const Dent& dent : memory.dents) shifts[dent.point];
  for (const Contact& contact : memory.contacts) {
    for (int i = 0; i < 4; ++i) {
      const int point = contact.pair.points[i];
      if (surfaces_.is_cloth(point) || !shifts.contains(point)) continue;
      const double force = std::abs(contact.weights[i]) * contact.force;
      if (force <= shifts[point].first) continue;
      const double closing = gap_of(contact, start) - gap_of(contact, ends);
      shifts[point] = {force, std::copysign(1.0, contact.weights[i]) * closing * contact.normal};
    }
  }
  for (const auto& [point, offset, allowance, way_out] : memory.dents) {
    if (allowance < negligible * gap_) continue;
    const Vec3 guess = offset + shifts[point].second;
    add(point, animated_[point] + allowance / std::max(norm(guess), allowance) * guess, allowance,
        way_out);
  }
}

void Dents::make_room(const PairSearch& pairs, const SafePath& path) {
  for (int i = 0; i < count(points_); ++i) {
    newton_.move_point(surfaces_.cloth_points + i, path.end()[points_[i]]);
  }
  if (!can_close_) return confine();
  const PinchedPoints points{path.end(), step_.contact.points_at(newton_.iterate().pose),
                             animated_};
  for (const auto [point, allowance, way_out] :
       find_pinches(surfaces_, pairs, path.true_contacts(), points)) {
    if (grips_[point] == Grip::fixed || (allowance == 0 && springs_[point] < 0)) continue;
    if (springs_[point] < 0) add(point, path.end()[point], 0, way_out);
    YieldingTerm::Spring& spring = step_.yielding.springs[springs_[point]];
    double& needed = needed_[springs_[point]];
    if (allowance == 0) {
      spring.allowance = std::max(needed, fading * spring.allowance);
      continue;
    }
    // It turns once in a step, and halfway, so that it does not flicker between facets.
    const Vec3 mean = spring.way_out + std::copysign(1.0, dot(spring.way_out, way_out)) * way_out;
    if (needed == 0 && norm(mean) > 0) spring.way_out = normalized(mean);
    needed = std::max(needed, allowance);
    spring.allowance = std::max(needed, fading * spring.allowance);
  }
  confine();
}

void Dents::confine() {
  for (int i = 0; i < count(points_); ++i) {
    const YieldingTerm::Spring& spring = step_.yielding.springs[i];
    const int vertex = surfaces_.cloth_points + i;
    const Vec3 offset = newton_.iterate().pose.positions[vertex] - spring.target;
    const double depth = norm(offset);
    const double deepest = spring.allowance + (spring.is_stopped ? negligible : 1e-4) * gap_;
    if (depth > deepest) newton_.move_point(vertex, spring.target + deepest / depth * offset);
    grips_[points_[i]] = depth + gap_ / 2 < spring.allowance ? Grip::yielding : Grip::driven;
  }
}

double Dents::excess(std::span<const Vec3> points) const {
  double largest = 0;
  for (int point = surfaces_.cloth_points; point < count(points); ++point) {
    if (points[point] == animated_[point]) continue;
    const int spring = springs_[point];
    const double allowance = spring < 0 ? 0 : step_.yielding.springs[spring].allowance;
    largest = std::max(largest, norm(points[point] - animated_[point]) - allowance);
  }
  return largest / gap_;
}

std::vector<Dent> Dents::remaining(std::span<const Vec3> end) const {
  std::vector<Dent> dents;
  for (int point = surfaces_.cloth_points; point < count(end); ++point) {
    const int spring = springs_[point];
    if (spring < 0 && end[point] == animated_[point]) continue;
    Dent& dent = dents.emplace_back(Dent{.point = point, .offset = end[point] - animated_[point]});
    if (spring < 0) continue;
    dent.allowance = std::max(needed_[spring], fading * step_.yielding.springs[spring].allowance);
    dent.way_out = step_.yielding.springs[spring].way_out;
  }
  return dents;
}

}  // namespace muslin
