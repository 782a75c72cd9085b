#pragma once

#include <map>
#include <vector>

#include "collision/untangle/clearance.hpp"
#include "collision/untangle/sheets.hpp"

namespace muslin {

/// Decides on which side of each other two sheets belong where they meet, and adds the remedies.
/// One decision holds for a whole patch in which they overlap, however often they cross in it.
class SideChooser {
 public:
  /// What a round of untangling works on.
  struct Context {
    const Surfaces& surfaces;
    const Sheets& sheets;
    const Clearance& clearance;
    const std::vector<int>& layers;  ///< By cloth.
    const std::vector<Vec3>& points;
    double share = 1;  ///< Of their range, that pairs are to keep.
  };

  /// Keeps a reference to the remedies.
  SideChooser(const Context& context, Remedies& remedies) : in_(context), remedies_(remedies) {}

  /// Cloth meets cloth or an open collider. They part the shorter way, unless they are layers.
  void part_sheets(const Meeting& meeting);

  /// Cloth meets a solid, which pokes through between its vertices. A face that stands across
  /// the cloth, as a table's side does, pushes it only if the caller insists.
  void cover_solid(const Meeting& meeting, bool insists);

  /// Puts higher layers outside lower ones wherever they overlap, whether they meet or not.
  void order_layers();

 private:
  using Patch = std::vector<Sheets::Overlap>;
  using Key = std::array<int, 2>;  // A point, and the sheet that it is on one side of.

  [[nodiscard]] int layer_at(int point) const;
  [[nodiscard]] int known_side(const Meeting& meeting, int own) const;
  [[nodiscard]] std::array<int, 2> choose(const Meeting& meeting,
                                          const std::array<Patch, 2>& patches) const;
  void decide(const Meeting& meeting);
  void require(const Spot& first, const Spot& second, Vec3 normal);

  Context in_;
  Remedies& remedies_;
  std::map<Key, int>
      sides_;  // 1 for the front, -1 for the back, or 0 if the other sheet moves off.
};

}  // namespace muslin
