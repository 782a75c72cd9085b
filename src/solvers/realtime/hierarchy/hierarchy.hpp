#pragma once

#include <span>
#include <vector>

#include "base/task.hpp"
#include "solvers/realtime/hierarchy/levels.hpp"
#include "solvers/realtime/scatter.hpp"

namespace muslin {

/// What decides how a particle answers a force.
struct Inertia {
  float mass = 0;        ///< kg
  float stretching = 0;  ///< Its springs, times this, are the mass that its detail needs, s2.
  float bending = 0;     ///< The further mass that it needs against bending, kg.
};

/// The cloth's mass matrix, by selective mass scaling (Olovsson, Simonsson and Unosson 2005).
///
/// A node's detail is its motion less that of the next coarser level. Each detail has so much added
/// mass that no stiffness can make an explicit step unstable. Motion that the coarse levels can
/// show has its true mass, so they carry a force far in a single step. They have no forces of their
/// own, so they can neither change a shape of rest nor feed a motion.
class Hierarchy {
 public:
  /// One node's part in the transfers between two levels.
  struct Link {
    std::array<Offset, 3> parents{};
    std::array<Offset, 3> slots{};  ///< In which it adds to them.
    std::array<float, 3> weights{};
    float following = 0;  ///< The share of its parents' acceleration that it takes on.
    float mobility = 0;   ///< Its own acceleration for each newton, 1/kg.
  };

  /// The masses are the cloth's own, by particle.
  Hierarchy(std::span<const Level> levels, std::span<const float> masses);

  /// By particle.
  void set_inertia(std::span<const Inertia> inertia);

  /// Turns forces into accelerations. For each run, load(its index) first sets the forces in
  /// values(), and use(its index) then finds the accelerations there.
  void accelerate(Task load, Task use);

  [[nodiscard]] std::span<Float3> values() { return layers_[0].values; }

 private:
  struct Layer {
    std::vector<float> spring_shares;  // Its spring over those of the finest level there.
    std::vector<Link> links;
    std::vector<Float3> values;
    Scatter scatter;  // From the next finer layer.
    std::vector<Float3> slots;
    std::vector<Float3> moments;  // Of how the finer layer follows.
    std::vector<Float3> moment_slots;
    std::vector<float> levies;  // Further added mass for the finer nodes, as a share of their own.
  };

  static void link(std::span<const Tie> ties, Layer& fine, Layer& coarse);
  bool weigh(int level, Run run, bool is_levied);
  bool weigh_level(int level, bool is_levied);
  static bool set_levies(Layer& layer);

  std::vector<float> masses_;  // By particle.
  std::vector<float> springs_;
  std::vector<Layer> layers_;
  int top_ = 0;  // The coarsest that is in use.
};

}  // namespace muslin
