#include "simulation/inspection/inspection.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace muslin {
namespace {

double total_of(const std::vector<Finding>& findings) {
  double sum = 0;
  for (const Finding& finding : findings) sum += finding.amount;
  return sum;
}

}  // namespace

int Inspection::crossings() const {
  return static_cast<int>(total_of(stray) + total_of(pinched) + total_of(permitted));
}

int Inspection::stray_crossings() const { return static_cast<int>(total_of(stray)); }

bool fits(const Inspection& inspection, const Surfaces& surfaces) {
  const auto is_usable = [](double amount) {
    return amount >= 0 && amount <= std::numeric_limits<int>::max();
  };
  const auto is_sound = [&](const Finding& finding) {
    return finding.cloth >= 0 && finding.cloth < surfaces.cloths && finding.other >= 0 &&
           finding.other < count(surfaces.bodies) && is_usable(finding.amount) &&
           !finding.places.empty() &&
           std::ranges::all_of(finding.places, [](Vec3 at) { return std::isfinite(norm(at)); });
  };
  const auto& [stray, pinched, permitted, overstretched, strain, mean_strain] = inspection;
  for (const std::vector<Finding>* findings : {&stray, &pinched, &permitted, &overstretched}) {
    if (!std::ranges::all_of(*findings, is_sound)) return false;
  }
  return is_usable(total_of(stray) + total_of(pinched) + total_of(permitted)) &&
         is_usable(strain) && is_usable(mean_strain);
}

}  // namespace muslin
