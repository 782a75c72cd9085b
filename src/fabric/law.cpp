#include "fabric/law.hpp"

#include <algorithm>

#include "base/math.hpp"

namespace muslin {

Law law_through(std::span<const Vec2> points) {
  Law law{.pieces = {}};
  Vec2 last;
  for (const Vec2 point : points) {
    law.pieces.push_back({last.x, (point.y - last.y) / (point.x - last.x)});
    last = point;
  }
  return law;
}

Law scaled(Law law, double factor) {
  for (Law::Piece& piece : law.pieces) piece.slope *= factor;
  law.friction *= factor;
  law.grip *= factor;
  return law;
}

bool is_linear(const Law& law) {
  return law.pieces.size() == 1 && law.friction == 0 && law.loss == 0 && law.compression == 1;
}

double elastic_force(const Law& law, double strain) {
  double force = 0;
  double slope = 0;
  for (const Law::Piece& piece : law.pieces) {
    force += (piece.slope - slope) * std::max(std::abs(strain) - piece.from, 0.0);
    slope = piece.slope;
  }
  return strain < 0 ? -law.compression * force : force;
}

double steepest_slope(const Law& law) {
  return std::ranges::max(law.pieces, {}, &Law::Piece::slope).slope;
}

double stiffness_bound(const Law& law) {
  return law.grip + (1 + reversal_rate(law) * law.loss) * steepest_slope(law);
}

Law first_loading(const Law& law) {
  Law result{.pieces = law.pieces, .compression = law.compression};
  if (law.friction == 0) return result;
  const double holding = law.grip + reversal_rate(law) * law.loss * law.pieces[0].slope;
  const double slip = law.friction / holding;
  auto sliding = std::ranges::upper_bound(result.pieces, slip, {}, &Law::Piece::from);
  sliding = result.pieces.insert(sliding, {slip, std::prev(sliding)->slope});
  std::for_each(result.pieces.begin(), sliding, [&](Law::Piece& piece) { piece.slope += holding; });
  return result;
}

double strain_at(const Law& law, double force) {
  for (int i = 0;; ++i) {
    const auto [from, slope] = law.pieces[i];
    const double strain = from + force / slope;
    if (i + 1 == count(law.pieces) || strain <= law.pieces[i + 1].from) return strain;
    force -= slope * (law.pieces[i + 1].from - from);
  }
}

std::vector<Vec2> follow(const Law& law, std::span<const double> turns, int steps_per_leg) {
  std::vector<Vec2> curve{{}};
  double slid = 0;  // What the friction would be by now if it had held, less what it is.
  for (const double turn : turns) {
    const double start = curve.back().x;
    for (int step = 1; step <= steps_per_leg; ++step) {
      const double strain = std::lerp(start, turn, 1.0 * step / steps_per_leg);
      const double elastic = elastic_force(law, strain);
      const double lost = law.loss * elastic;
      const double drive = law.grip * strain + reversal_rate(law) * lost;
      const double friction = std::clamp(drive - slid, -law.friction - std::max(lost, 0.0),
                                         law.friction + std::max(-lost, 0.0));
      slid = drive - friction;
      curve.push_back({strain, elastic + friction});
    }
  }
  return curve;
}

}  // namespace muslin
