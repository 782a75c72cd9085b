#include "collision/untangle.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "collision/untangle/clearance.hpp"
#include "collision/untangle/direct_search.hpp"
#include "collision/untangle/impalement.hpp"
#include "collision/untangle/sheets.hpp"
#include "collision/untangle/sides.hpp"
#include "collision/untangle/smooth_mover.hpp"
#include "collision/untangle/solids.hpp"

namespace muslin {
namespace {

/// The share of their range that pairs are to keep. Where some rounds have not made that much room
/// there is none, so less and less is asked for.
double share_in_round(int round) {
  constexpr int patient_rounds = 6;
  constexpr double least = 0.15;
  return std::clamp(std::pow(0.85, round - patient_rounds), least, 1.0);
}

/// Each round finds what is on the wrong side or too close, and moves the cloth to mend that.
class Untangler {
 public:
  Untangler(const Surfaces& surfaces, const UntangleSettings& settings)
      : surfaces_(surfaces),
        layers_(settings.layers),
        clearance_(surfaces),
        solids_(surfaces, settings.gravity) {
    layers_.resize(surfaces.cloths);
  }

  UntangleReport run(std::vector<Vec3>& best) {
    constexpr int most_rounds = 40;
    UntangleReport report{.contained = solids_.contained()};
    std::vector<Vec3> points = best;
    std::tuple<int, double> least_faults;
    for (round_ = 0; round_ < most_rounds; ++round_) {
      const Clearance::Survey survey = clearance_.survey(points, share_in_round(round_));
      const Remedies remedies = remedies_for(survey, points);
      const int wrong =
          count(survey.crossings) + count(survey.touches) + count(remedies.separations());
      const std::tuple faults{wrong, -survey.least};
      if (round_ == 0 || faults <= least_faults) {
        least_faults = faults;
        best = points;
        report.crossings.clear();
        for (const Meeting& own : survey.crossings) {
          report.crossings.push_back(
              {surfaces_.body_of[own.spots[0].corners[0]], own.spots[0].in(points)});
        }
      }
      std::vector<Separation> separations = remedies.separations();
      std::ranges::copy_if(survey.tight, std::back_inserter(separations), [&](const auto& own) {
        return !remedies.lets_pass(own.first, own.second);
      });
      if (separations.empty() && (wrong == 0 || round_ > 0)) break;
      if (const auto few = crossings_to_search(survey.crossings, remedies); !few.empty()) {
        search_away(surfaces_, few, points);
      } else {
        move(std::move(separations), remedies, points);
      }
    }
    return report;
  }

 private:
  /// First those so small that no vertex is behind them, since it takes five or six to ring one.
  /// Later the search takes turns with the smooth moves, while neither halves a small number.
  std::vector<Meeting> crossings_to_search(const std::vector<Meeting>& crossings,
                                           const Remedies& remedies) {
    constexpr int tiny = 4;
    constexpr int most_searched = 100;
    std::vector<Meeting> chosen;
    if (round_ == 0) {
      for (const std::vector<Meeting>& contour : contours_of(surfaces_, crossings)) {
        if (count(contour) > tiny || !surfaces_.is_cloth(contour[0].spots[1].corners[0])) continue;
        chosen.insert(chosen.end(), contour.begin(), contour.end());
      }
    } else if (!searched_ && 2 * count(crossings) > last_crossings_ &&
               !remedies.separations().empty() &&
               remedies.separations().size() < 2 * crossings.size()) {
      chosen = crossings;
    }
    if (count(chosen) > most_searched) chosen.clear();
    last_crossings_ = count(crossings);
    searched_ = !chosen.empty();
    return chosen;
  }

  /// Every vertex, and the middles of the edges that may be inside though their ends are not.
  [[nodiscard]] std::vector<Spot> probes(const std::vector<Meeting>& crossings) const {
    std::set<std::pair<int, int>> edges;
    for (const Meeting& crossing : crossings) {
      if (surfaces_.is_cloth(crossing.spots[1].corners[0])) continue;
      const Triangle& own = surfaces_.mesh.triangles[crossing.triangles[0]];
      for (int i = 0; i < 3; ++i) edges.insert(std::minmax(own[i], own[next(i)]));
    }
    std::vector<Spot> spots;
    spots.reserve(surfaces_.cloth_points + edges.size());
    for (int point = 0; point < surfaces_.cloth_points; ++point) spots.push_back(spot_at(point));
    for (const auto& [a, b] : edges) spots.push_back({{a, b, b}, {0.5, 0.5, 0}});
    return spots;
  }

  Remedies remedies_for(const Clearance::Survey& survey, const std::vector<Vec3>& points) {
    const double share = share_in_round(round_);
    // Layers that cannot be put in order must not keep the cloth from coming clear.
    constexpr int ordering_rounds = 12;
    const bool has_layers =
        round_ < ordering_rounds && std::ranges::min(layers_) != std::ranges::max(layers_);
    const std::vector<Separation> exits = solids_.exits(probes(survey.crossings), points, share);
    Remedies remedies(surfaces_);
    if (survey.crossings.empty() && survey.touches.empty() && exits.empty() && !has_layers) {
      return remedies;
    }
    if (!sheets_) sheets_.emplace(surfaces_);
    sheets_->note_crossings(survey.crossings);

    const std::vector<Impalement> impalements =
        find_impalements(surfaces_, *sheets_, solids_, points, survey.crossings, exits);
    const auto is_impaled = [&](const Spot& spot) {
      return std::ranges::any_of(
          impalements, [&](const Impalement& own) { return own.covers(spot.in(points)); });
    };
    for (const Impalement& impalement : impalements) {
      for (const Separation& own : impalement.remedies) remedies.add(own);
    }
    std::vector<bool> inside(surfaces_.cloth_points);
    for (const Separation& exit : exits) {
      if (!is_impaled(exit.first)) remedies.add(exit);
      for (const int point : exit.first.corners) inside[point] = true;
    }

    SideChooser sides({surfaces_, *sheets_, clearance_, layers_, points, share}, remedies);
    if (has_layers) sides.order_layers();
    for (const std::vector<Meeting>* meetings : {&survey.crossings, &survey.touches}) {
      for (const Meeting& meeting : *meetings) {
        const Triangle& corners = surfaces_.mesh.triangles[meeting.triangles[0]];
        if (!solids_.is_solid(meeting.triangles[1], corners[0])) {
          sides.part_sheets(meeting);
          continue;
        }
        remedies.excuse({corners});
        if (!is_impaled(meeting.spots[0]) &&
            std::ranges::none_of(corners, [&](int point) { return inside[point]; })) {
          sides.cover_solid(meeting, round_ > 0);
        }
      }
    }
    return remedies;
  }

  /// Cloth that is in the way is pushed along, so that layers keep their order.
  void move(std::vector<Separation> separations, const Remedies& remedies,
            std::vector<Vec3>& points) {
    constexpr int most_sweeps = 3;
    const double share = share_in_round(round_);
    const std::vector<Vec3> start = points;
    SmoothMover mover(surfaces_, start);
    points = mover.moved(separations);
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      const std::vector<Separation> guards = clearance_.guards(start, points, share, remedies);
      if (!mover.stiffen(points) && guards.empty()) break;
      separations.insert(separations.end(), guards.begin(), guards.end());
      points = mover.moved(separations);
    }
    back_off(start, remedies, points);
  }

  /// Separations are linear and can give way. Where that made a new crossing, the move is
  /// shortened.
  void back_off(const std::vector<Vec3>& start, const Remedies& remedies,
                std::vector<Vec3>& points) {
    constexpr int halvings = 3;
    for (int attempt = 0;; ++attempt) {
      std::set<int> culprits;
      for (const Meeting& crossing : clearance_.crossings(points)) {
        if (remedies.lets_pass(crossing.spots[0], crossing.spots[1])) continue;
        for (const Spot& spot : crossing.spots) {
          culprits.insert(spot.corners.begin(), spot.corners.end());
        }
      }
      std::erase_if(culprits, [&](int point) { return points[point] == start[point]; });
      if (culprits.empty()) return;
      for (const int point : culprits) {
        points[point] = attempt < halvings ? lerp(start[point], points[point], 0.5) : start[point];
      }
    }
  }

  const Surfaces& surfaces_;
  std::vector<int> layers_;
  Clearance clearance_;
  SolidSpace solids_;
  std::optional<Sheets> sheets_;  // Most starts need none.
  int round_ = 0;
  int last_crossings_ = 0;
  bool searched_ = false;  // In the last round.
};

}  // namespace

UntangleReport untangle(const Surfaces& surfaces, std::vector<Vec3>& points,
                        const UntangleSettings& settings) {
  return surfaces.can_touch() ? Untangler(surfaces, settings).run(points) : UntangleReport();
}

}  // namespace muslin
