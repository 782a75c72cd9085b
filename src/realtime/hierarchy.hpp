#pragma once

#include <span>
#include <vector>

#include "realtime/level.hpp"
#include "realtime/particles.hpp"
#include "realtime/transfers.hpp"

namespace muslin {

/// The cloth's stiffness, spread over ever coarser copies of its mesh. Each level bears as much as
/// its particles can in one step, so together they are as stiff as the fabric.
class Hierarchy {
 public:
  /// Of one level.
  struct Layer {
    std::vector<Triangle> triangles;
    std::vector<Float3> places;  ///< At which the forces are taken.
    std::vector<Block> blocks;
    std::vector<Response> responses;
    Averages averages;
    std::vector<Float3> accelerations;
  };

  /// The shares of the fabric's stiffness that all the levels bear, as means over the cloth.
  struct Shares {
    double stretch = 0;
    double bending = 0;
  };

  /// For steps of that length or shorter.
  Hierarchy(Level finest, double step, bool coarsens);

  struct Step {
    float length = 0;  ///< s
    float last_length = 0;
    Float3 gravity;
    float air_density = 0;
  };

  /// Where the next step will take its forces.
  [[nodiscard]] std::span<Float3> places() { return layers_[0].places; }
  void swap_places(std::vector<Float3>& other) { layers_[0].places.swap(other); }

  /// Makes the dampers remember some places, as a step from them would.
  void rehearse(std::span<const Float3> places);

  void set_wind(const Air& air, double time, std::span<const Float3> positions);

  /// Adds one step's worth of the cloth's own forces, gravity and drag to its velocities.
  void accelerate(const Step& step, std::span<Float3> velocities);

  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  [[nodiscard]] Shares shares() const { return shares_; }

 private:
  void add_layer(Level& level, double step);
  void tie_last_layers(const Level& fine, const Level& coarse);
  void average_all();
  [[nodiscard]] std::span<const Float3> accelerations_above(int level) const;

  std::vector<Layer> layers_;
  Shares shares_;
  std::vector<float> areas_by_mass_;  // m2/kg
  std::vector<Float3> winds_;
};

}  // namespace muslin
