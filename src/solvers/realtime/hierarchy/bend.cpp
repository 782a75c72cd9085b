#include "solvers/realtime/hierarchy/bend.hpp"

#include <algorithm>

#include "solvers/realtime/hierarchy/capacity.hpp"

namespace muslin {
namespace {

constexpr double share_of_bend_limit = 0.55;
constexpr double most_stiffening = 4;

std::vector<Capacity::Load> loads_of(const Level& level, const std::vector<Bend>& bends) {
  const auto sizes = [](Vec3 a) { return Vec3{std::abs(a.x), std::abs(a.y), std::abs(a.z)}; };
  std::vector<Capacity::Load> loads;
  for (int index = 0; index < count(bends); ++index) {
    Vec3 sums;
    for (const Bend::Term& term : bends[index].terms) sums += sizes(term.weights);
    const Material& material = level.materials[level.particles[bends[index].centre].material];
    sums.x *= stiffness_bound(material.laws[mode::weft_bending]);
    sums.y *= stiffness_bound(material.laws[mode::warp_bending]);
    for (const Bend::Term& term : bends[index].terms) {
      loads.push_back({index, term.particle, dot(sizes(term.weights), sums)});
    }
  }
  return loads;
}

}  // namespace

void bear_bending(Level& level, StepPlan plan, std::vector<Bend>& bends) {
  const double interval = plan.stride * plan.step;
  const double ahead = plan.damping_steps * plan.step;
  // A force that is held for some steps lags, which would feed a swing. So much damping makes up.
  const double least_damping = std::max(interval - 2 * ahead, 0.0);
  const double gain = gain_of_damping(ahead / interval);
  const double viscous_gain = 2 * gain / interval;  // Of a second of damping.
  std::vector<double> borne;
  std::vector<double> shares;
  std::vector<double> damping;
  for (const Bend& bend : bends) {
    const Level::Properties& properties = level.particles[bend.centre].properties;
    borne.push_back(properties.bending_load);
    shares.push_back(1 - properties.bending_borne);
    damping.push_back(properties.damping - properties.damping_borne);
  }
  const std::vector<Capacity::Load> loads = loads_of(level, bends);
  Capacity capacity(level, 1, share_of_bend_limit, interval);
  capacity.reserve(loads, borne);
  shares = capacity.grant(loads, shares, gain + viscous_gain * least_damping);
  for (int i = 0; i < count(bends); ++i) damping[i] -= shares[i] * least_damping;
  std::vector<double> spare(bends.size());
  for (int i = 0; i < count(bends); ++i) spare[i] = (most_stiffening - 1) * shares[i];
  spare = capacity.grant(loads, spare, gain / 2);  // A crease is narrow, so half the room will do.
  damping = capacity.grant(loads, damping, viscous_gain);
  for (int i = 0; i < count(bends); ++i) {
    Bend& bend = bends[i];
    Level::Properties& properties = level.particles[bend.centre].properties;
    bend.share = shares[i];
    bend.creased_share = shares[i] + spare[i];
    bend.damping = shares[i] * least_damping + damping[i];
    properties.bending_borne += bend.share;
    properties.damping_borne += bend.damping;
    properties.bending_load += gain * bend.share + viscous_gain * bend.damping;
  }
}

}  // namespace muslin
