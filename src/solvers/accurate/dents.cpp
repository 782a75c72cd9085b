#include "solvers/accurate/dents.hpp"

#include <algorithm>
#include <map>

#include "solvers/accurate/pinches.hpp"

namespace muslin {
namespace {

/// An allowance falls by as much as its point moves against the opposite one, until a new look
/// raises it again. But a limb that slides is still pinched, so each step leaves this share.
constexpr double least_kept = 0.3;

/// In gaps. A dent that has lost its contacts must not shoot through the cloth to its target.
constexpr double longest_stride = 2;

/// In gaps. With less allowance than this, a point follows its animation again.
constexpr double least_allowance = 0.05;

}  // namespace

Dents::Dents(const Forcing& forcing, const FineSurfaces& surfaces, const std::vector<bool>& held,
             const AccurateMemory& memory, TimeStep& step, Newton& newton)
    : surfaces_(surfaces),
      step_(step),
      newton_(newton),
      animated_(step.inputs.animated_points),
      rigids_(step.rigids.unknowns),
      gap_(surfaces.widest_gap()),
      grips_(grips_of(held)),
      springs_(animated_.size(), -1) {
  const std::vector<Controls::Collider>& steered = forcing.controls.colliders;
  for (int collider = 0; collider < surfaces_.colliders(); ++collider) {
    const bool moves = forcing.model.trajectories.contains(collider) ||
                       (collider < count(steered) && (!steered[collider].points.empty() ||
                                                      steered[collider].placement != Affine()));
    const bool is_rigid = rigids_.rigid_at(count(grips_)) >= 0;
    grips_.insert(grips_.end(), surfaces_.collider_points(collider).size(),
                  moves || is_rigid ? Grip::driven : Grip::fixed);
    can_close_ = can_close_ || (moves && !is_rigid &&
                                (surfaces_.colliders() - count(rigids_.rigids) > 1 ||
                                 forcing.deforms(surfaces_.cloths + collider)));
  }
  if (!memory.dents.empty()) carry_on(memory);
}

void Dents::add(const Pinch& pinch, Vec3 position) {
  springs_[pinch.point] = count(pinches_);
  pinches_.push_back(pinch);
  step_.yielding.springs.push_back({animated_[pinch.point], pinch.way_out,
                                    surfaces_.areas[pinch.point], pinch.allowance,
                                    longest_stride * gap_});
  step_.contact.add_unknown(pinch.point);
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
  for (Dent dent : memory.dents) {
    const auto travel = [&](int point) { return ends[point] - start[point]; };
    const double moved =
        dent.opposite == dent.point ? INFINITY : norm(travel(dent.point) - travel(dent.opposite));
    dent.allowance = std::max(least_kept * dent.allowance, dent.allowance - moved);
    if (dent.allowance < least_allowance * gap_) continue;
    add(dent, ends[dent.point] + shifts[dent.point].second);
  }
}

void Dents::make_room(const PairSearch& pairs, const SafePath& path, double urgency) {
  for (int i = 0; i < count(pinches_); ++i) {
    newton_.move_point(rigids_.end_node() + i, path.end()[pinches_[i].point]);
  }
  if (!can_close_) return confine();
  const PinchedPoints points{path.end(), step_.contact.points_at(newton_.iterate().pose),
                             animated_};
  for (const Pinch& pinch : find_pinches(surfaces_, pairs, path.true_contacts(), points, urgency)) {
    allow(pinch, path.end()[pinch.point]);
  }
  // Where the path could not bring a collider, cloth has no room, whatever a look finds.
  for (int point = surfaces_.cloth_points; urgency > 0 && point < count(animated_); ++point) {
    const Vec3 lag = path.end()[point] - animated_[point];
    const double allowed = springs_[point] < 0 ? 0 : pinches_[springs_[point]].allowance;
    if (norm(lag) < allowed + gap_ / 2) continue;
    allow({point, norm(lag) + gap_, point, normalized(lag)}, path.end()[point]);
  }
  confine();
}

void Dents::allow(const Pinch& pinch, Vec3 position) {
  // In a pinch with a rigid, that gives way as a whole.
  if (grips_[pinch.point] == Grip::fixed || rigids_.rigid_at(pinch.point) >= 0 ||
      rigids_.rigid_at(pinch.opposite) >= 0) {
    return;
  }
  if (springs_[pinch.point] < 0) add(pinch, position);
  const int spring = springs_[pinch.point];
  if (pinch.allowance <= pinches_[spring].allowance) return;
  pinches_[spring] = pinch;
  step_.yielding.springs[spring].allowance = pinch.allowance;
  step_.yielding.springs[spring].way_out = pinch.way_out;
}

void Dents::confine() {
  if (!rigids_.rigids.empty()) {
    const std::span<const Vec3> points = step_.contact.points_at(newton_.iterate().pose);
    for (int point = surfaces_.cloth_points; point < count(points); ++point) {
      if (rigids_.rigid_at(point) >= 0) animated_[point] = points[point];
    }
  }
  for (int i = 0; i < count(pinches_); ++i) {
    const YieldingTerm::Spring& spring = step_.yielding.springs[i];
    const int vertex = rigids_.end_node() + i;
    const Vec3 offset = newton_.iterate().pose.positions[vertex] - spring.target;
    const double depth = norm(offset);
    const double deepest = spring.allowance + (spring.is_stopped ? least_allowance : 1e-4) * gap_;
    if (depth > deepest) newton_.move_point(vertex, spring.target + deepest / depth * offset);
    grips_[pinches_[i].point] = depth + gap_ / 2 < spring.allowance ? Grip::yielding : Grip::driven;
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
    dents.push_back({spring < 0 ? Pinch{.point = point, .opposite = point} : pinches_[spring],
                     end[point] - animated_[point]});
  }
  return dents;
}

}  // namespace muslin
