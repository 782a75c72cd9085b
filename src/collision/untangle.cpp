#include "collision/untangle.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "collision/untangle/clearance.hpp"
#include "collision/untangle/direct_search.hpp"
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
    constexpr int most_rounds = 30;
    UntangleReport report{.contained = solids_.contained()};
    std::vector<Vec3> points = best;
    std::tuple<int, double> least_faults;
    constexpr int most_searched = 100;
    int last_crossings = 2 * most_searched;
    bool searches = false;
    for (int round = 0; round < most_rounds; ++round) {
      const double share = share_in_round(round);
      const Clearance::Survey survey = clearance_.survey(points, share);
      const Remedies remedies = remedies_for(survey, points, share, round);
      const std::tuple faults{count(survey.crossings) + count(remedies.separations()),
                              -survey.least};
      if (round == 0 || faults <= least_faults) {
        least_faults = faults;
        best = points;
        report.crossings.clear();
        for (const Meeting& own : survey.crossings) {
          report.crossings.push_back(
              {surfaces_.body_of[own.spots[0].corners[0]], own.spots[0].in(points)});
        }
      }
      if (std::get<0>(faults) == 0 && survey.tight.empty()) break;
      // The two methods take turns once neither makes good progress.
      const int crossings = count(survey.crossings);
      searches = !searches && crossings <= most_searched && 2 * crossings > last_crossings;
      last_crossings = crossings;
      if (searches) {
        search_away(surfaces_, survey.crossings, points);
      } else {
        move(remedies, survey.tight, share, points);
      }
    }
    return report;
  }

 private:
  Remedies remedies_for(const Clearance::Survey& survey, const std::vector<Vec3>& points,
                        double share, int round) {
    Remedies remedies(surfaces_);
    std::vector<bool> inside(surfaces_.cloth_points);
    for (const Separation& exit : solids_.exits(points, share)) {
      remedies.add(exit);
      inside[exit.first.corners[0]] = true;
    }
    // Layers that cannot be put in order must not keep the cloth from coming clear.
    constexpr int ordering_rounds = 12;
    const bool has_layers =
        round < ordering_rounds && std::ranges::min(layers_) != std::ranges::max(layers_);
    if (survey.crossings.empty() && survey.touches.empty() && !has_layers) return remedies;

    if (!sheets_) sheets_.emplace(surfaces_);
    sheets_->note_crossings(survey.crossings);
    SideChooser sides({surfaces_, *sheets_, clearance_, layers_, points, share}, remedies);
    if (has_layers) sides.order_layers();
    for (const std::vector<Meeting>* meetings : {&survey.crossings, &survey.touches}) {
      for (const Meeting& meeting : *meetings) {
        const Triangle& corners = surfaces_.mesh.triangles[meeting.triangles[0]];
        if (!solids_.is_solid(meeting.triangles[1], corners[0])) {
          sides.part_sheets(meeting);
        } else if (std::ranges::none_of(corners, [&](int point) { return inside[point]; })) {
          sides.cover_solid(meeting);
        }
      }
    }
    return remedies;
  }

  /// Cloth that is in the way is pushed along, so that layers keep their order.
  void move(const Remedies& remedies, const std::vector<Separation>& tight, double share,
            std::vector<Vec3>& points) {
    constexpr int most_sweeps = 3;
    if (!mover_) mover_.emplace(surfaces_);
    std::vector<Separation> separations = remedies.separations();
    std::ranges::copy_if(tight, std::back_inserter(separations), [&](const Separation& own) {
      return !remedies.lets_pass(own.first, own.second);
    });
    const std::vector<Vec3> start = points;
    points = mover_->moved(start, separations);
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      const std::vector<Separation> guards = clearance_.guards(start, points, share, remedies);
      if (guards.empty()) break;
      separations.insert(separations.end(), guards.begin(), guards.end());
      points = mover_->moved(start, separations);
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
        for (const Spot& spot : crossing.spots)
          culprits.insert(spot.corners.begin(), spot.corners.end());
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
  std::optional<Sheets> sheets_;  // Most starts need neither of these.
  std::optional<SmoothMover> mover_;
};

}  // namespace

UntangleReport untangle(const Surfaces& surfaces, std::vector<Vec3>& points,
                        const UntangleSettings& settings) {
  return surfaces.can_touch() ? Untangler(surfaces, settings).run(points) : UntangleReport();
}

}  // namespace muslin
