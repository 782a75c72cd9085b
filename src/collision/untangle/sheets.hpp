#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "collision/untangle/separation.hpp"
#include "geometry/triangle_tree.hpp"

namespace muslin {

/// The surfaces, cut wherever more than two triangles share an edge. Each of the sheets that remain
/// has two sides, and its front looks outward.
class Sheets {
 public:
  /// A vertex of one sheet that lies straight over or under another.
  struct Overlap {
    int point = 0;
    Spot foot;
    Vec3 normal;           ///< Of the other sheet's front, at the foot.
    double height = 0;     ///< Along that normal, m.
    double agreement = 0;  ///< The cosine of the angle between the two fronts.
  };

  /// Keeps a reference to the surfaces.
  explicit Sheets(const Surfaces& surfaces);

  /// Those that spread() may pass.
  void note_crossings(const std::vector<Meeting>& crossings);

  /// Spreads from a triangle over its sheet for as long as that overlaps the sheet of `other`, a
  /// triangle close by, and `admit` agrees.
  void spread(const std::vector<Vec3>& points, int triangle, int other,
              const std::function<bool(const Overlap&)>& admit) const;

  /// Nothing if the foot is on the other sheet's border, with the point beside it.
  [[nodiscard]] std::optional<Overlap> overlap(const std::vector<Vec3>& points, int point,
                                               int own_triangle, const Foot& foot) const;

  [[nodiscard]] Vec3 normal(const std::vector<Vec3>& points, int triangle) const;
  [[nodiscard]] int sheet_of(int triangle) const { return sheet_of_[triangle]; }
  [[nodiscard]] double area_of(int sheet) const { return areas_[sheet]; }  ///< m2
  [[nodiscard]] double area_at(int point) const { return point_areas_[point]; }
  [[nodiscard]] const std::vector<int>& triangles_at(int point) const { return around_[point]; }

  /// How far apart two sheets may lie and still be layers of one thing, m.
  [[nodiscard]] double reach() const { return reach_; }

 private:
  void add_sheet(int first);
  void face_outward();
  [[nodiscard]] Foot descend(const std::vector<Vec3>& points, int triangle, int vertex) const;
  [[nodiscard]] bool continues(const std::vector<Vec3>& points, const Overlap& from,
                               const Overlap& to) const;

  const Surfaces& surfaces_;
  double reach_;
  std::vector<std::vector<int>> around_;  // The triangles at each point.
  std::vector<int> sheet_of_;             // By triangle.
  std::vector<int> fronts_;               // By triangle: 1 if it is wound as its sheet, or -1.
  std::vector<double> areas_;
  std::vector<double> point_areas_;
  std::set<std::pair<int, int>> crossing_edges_;  // The lower end first.
};

}  // namespace muslin
