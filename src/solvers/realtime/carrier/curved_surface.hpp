#pragma once

#include <span>
#include <vector>

#include "base/floats.hpp"
#include "solvers/realtime/carrier/carrier.hpp"

namespace muslin {

/// A smooth surface through a carrier's vertices, on which the fine vertices ride. Each edge bulges
/// into a parabola that fits the normals at its ends.
class CurvedSurface {
 public:
  CurvedSurface(const Mesh& fine, const Carrier& carrier);

  void place(std::span<const Float3> carrier, std::span<Float3> fine);

 private:
  using Frame = std::array<Float3, 3>;  // Two tangents and the normal.

  /// A neighbour's part in a vertex's tangents.
  struct Slope {
    int neighbour = 0;
    std::array<float, 2> weights{};
  };

  struct Edge {
    std::array<int, 2> ends{};
    float facing = 1;  // -1 if the ends' normals lie on opposite faces of the cloth.
  };

  struct Seat {
    Triangle corners{};
    std::array<int, 3> edges{};
    std::array<float, 3> weights{};
    int detail = -1;
  };

  /// What the surface misses of a vertex at rest, along each corner's frame.
  using Detail = std::array<Float3, 3>;

  void add_slopes(const Mesh& carrier);
  void add_seats(const Carrier& carrier);
  void fit_frames(std::span<const Float3> carrier);
  [[nodiscard]] Float3 bulge_of(const Edge& edge, std::span<const Float3> carrier) const;
  [[nodiscard]] Float3 place_of(const Seat& seat, std::span<const Float3> carrier) const;

  std::vector<std::vector<Slope>> slopes_;
  std::vector<Edge> edges_;
  std::vector<Seat> seats_;
  std::vector<Detail> details_;
  std::vector<Frame> frames_;
  std::vector<float> areas_;  // That the tangents span, over that at rest. A crease shrinks it.
  std::vector<float> rest_areas_;
  std::vector<Float3> bulges_;
};

}  // namespace muslin
