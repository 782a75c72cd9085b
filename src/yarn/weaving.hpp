#pragma once

#include <vector>
#include "yarn/course.hpp"
#include "yarn/crimp.hpp"
#include "yarn/knot.hpp"
#include "yarn/stitches.hpp"

namespace muslin {

/// A look on a mesh: all that does not change from frame to frame.
class Weaving {
 public:
  /// See lay_out() for the meshes. Throws Error if no face has UVs.
  Weaving(WeaveLook settings, const PolyMesh& last, std::vector<Vec3> rest);
  Weaving(const Weaving&) = delete;
  Weaving& operator=(const Weaving&) = delete;

  /// A stretch of a thread without a hole.
  struct Piece {
    std::span<const Knot> knots;
    int first_crossing = 0;           ///< Of its first knot; the others follow on, near enough.
    std::array<bool, 2> is_broken{};  ///< Whether a hole made each end, and not the course.
    std::uint64_t key = 0;            ///< Of the thread.
  };

  /// With a knot at each crossing and at each end.
  void weave(ThreadDirection direction, const Course& course,
             const std::function<void(const Piece&)>& visit) const;

  /// Whether a thread is worn away at a site.
  [[nodiscard]] bool is_missing(ThreadDirection direction, int thread,
                                const Ground::Site& site) const;
  [[nodiscard]] bool has_holes() const { return look.hole_map || !look.gaps.empty(); }

  /// The height of the cloth's middle above the mesh, by the displacement map.
  [[nodiscard]] double displacement_at(const Ground::Site& site) const {
    return look.displacement_map
               ? look.displacement * look.displacement_map->level(ground.uv_at(site))
               : 0;
  }

  const WeaveLook look;
  const Ground ground;
  const std::array<Sett, 2> setts;
  const Crimp crimp;
  const Stitches stitches;

 private:
  [[nodiscard]] std::uint64_t key_of(ThreadDirection direction, int thread, int facet) const;
  [[nodiscard]] double offset_of(ThreadDirection direction, int thread,
                                 const Ground::Site& site) const;
  void vary(ThreadDirection direction, int thread, int crossing, Knot& knot) const;
  std::vector<Knot> knots_of(ThreadDirection direction, const Course& course,
                             int& first_crossing) const;
};

}  // namespace muslin
