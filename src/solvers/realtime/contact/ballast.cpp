#include "solvers/realtime/contact/ballast.hpp"

#include <numeric>

#include "base/math.hpp"

namespace muslin {
namespace {

// Shares of the range. Between an overload and no squeeze at all, ballast stays as it is, so that
// cloth can rest.
constexpr float overloaded = 0.55F;
constexpr float aimed_gap = 0.7F;

constexpr float fastest_growth = 3;  // In a round.
constexpr float least_firmness = 0.2F;
constexpr float decay = 0.8F;  // In a period.
constexpr float barred_decay = 0.5F;

// Own masses. Ballast is also a load where cloth is flung about, so only taut threads get much:
// their pressure grows with their strain.
constexpr float most_if_slack = 300;
constexpr float most_per_strain = 15000;
constexpr float most_ballast = 3000;
constexpr float most_in_crease = 100;  // Its gap may be one that the stiff membrane cannot leave.

/// Of the whole cloth's mass: enough for one particle to bear a few times its weight, as in a
/// strap.
constexpr float bearing_share = 0.3F;

/// A limb that stretches a knit takes many periods for what a blow does in one.
bool is_jerked(Tautness threads) {
  constexpr float far = 0.2F;
  constexpr float sudden = 0.02F;
  constexpr float beyond_any_fabric = 2;
  return threads.strain > (std::abs(threads.change) > sudden ? far : beyond_any_fabric);
}

}  // namespace

Ballast::Ballast(std::span<const float> own_masses)
    : masses(own_masses.size()),
      own_(own_masses.begin(), own_masses.end()),
      whole_mass_(std::reduce(own_.begin(), own_.end())),
      before_(own_.size()),
      is_squeezed_(own_.size()),
      ceilings_(own_.size()),
      growths_(own_.size(), INFINITY) {}

// Where cloth is tangled or jerked, ballast would only pull it apart.
void Ballast::limit(int particle, Tautness threads, bool is_tangled) {
  const float most = std::max({most_if_slack, bearing_share * whole_mass_ / own_[particle],
                               most_per_strain * threads.strain});
  ceilings_[particle] = is_tangled || is_jerked(threads) ? 0 : std::min(most, most_ballast);
}

bool Ballast::is_overloaded(const Squeeze& squeeze) {
  return squeeze.gap < overloaded * squeeze.range;
}

bool Ballast::grow(std::span<const Squeeze> squeezes, std::span<const Float3> mobilities) {
  const int cloth = count(own_);
  before_ = masses;
  bool has_grown = false;
  for (const Squeeze& squeeze : squeezes) {
    if (!is_overloaded(squeeze) || (squeeze.is_pinched && squeeze.has_collider(cloth))) continue;
    // The lightest points make a touch soft. More mass on the others would not help.
    std::array<float, 4> softness{};
    for (int i = 0; i < 4; ++i) {
      softness[i] = std::abs(squeeze.weights[i]) * mobilities[squeeze.points[i]].x;
    }
    const float excess =
        std::min((1 - squeeze.gap / squeeze.range) / (1 - aimed_gap), fastest_growth);
    for (int i = 0; i < 4; ++i) {
      const int point = squeeze.points[i];
      if (point >= cloth) continue;
      const float growth =
          std::min(excess * softness[i] / std::ranges::max(softness), growths_[point]);
      if (!(growth > 1)) continue;
      const float own = own_[point];
      const auto [last, last_against] = before_[point];
      auto& [all, against_colliders] = masses[point];
      const float ceiling =
          std::min(ceilings_[point], squeeze.is_creased ? most_in_crease : INFINITY) * own;
      const float most = std::min(
          ceiling, squeeze.is_pinched ? std::max(last_against, own) / least_firmness : INFINITY);
      all = std::max(all, std::min(growth * std::max(last, own), most));
      has_grown = has_grown || all > last;
      if (squeeze.is_pinched) continue;
      against_colliders =
          std::max(against_colliders, std::min(growth * std::max(last_against, own), most));
    }
  }
  return has_grown;
}

void Ballast::shed(std::span<const Squeeze> squeezes) {
  const int cloth = count(own_);
  std::ranges::fill(is_squeezed_, Loads{});
  for (const Squeeze& squeeze : squeezes) {
    if (squeeze.gap >= Squeeze::widest * squeeze.range) continue;
    for (int i = 0; i < 4; ++i) {
      if (squeeze.points[i] >= cloth || squeeze.weights[i] == 0) continue;
      Loads& own = is_squeezed_[squeeze.points[i]];
      own.by_cloth = own.by_cloth || !squeeze.has_collider(cloth);
      own.outside_pinch = own.outside_pinch || !squeeze.is_pinched;
      own.in_pinch = own.in_pinch || squeeze.is_pinched;
    }
  }
  for (int i = 0; i < cloth; ++i) {
    auto& [all, against_colliders] = masses[i];
    if (all == 0) continue;
    const auto [by_cloth, outside_pinch, in_pinch] = is_squeezed_[i];
    if (in_pinch || !outside_pinch) against_colliders *= decay;
    all = std::clamp(by_cloth ? all : decay * all, against_colliders,
                     std::max(against_colliders, own_[i]) / least_firmness);
    all = std::min(all, std::max(ceilings_[i] * own_[i], barred_decay * all));
    against_colliders = std::min(against_colliders, all);
    if (all <= own_[i]) masses[i] = {};
  }
}

}  // namespace muslin
