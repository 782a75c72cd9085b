#pragma once

#include <span>
#include <vector>

#include "model/tearing/tear_loads.hpp"
#include "solvers/realtime/hierarchy/level.hpp"
#include "solvers/realtime/kernels/transfers.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// The cloth's stiffness, spread over ever coarser copies of its mesh. Each level bears as much as
/// its particles can in one step, so together they are as stiff as the fabric.
class Hierarchy {
 public:
  /// Of one level.
  struct Layer {
    std::vector<Triangle> triangles;
    std::vector<Float3> places;  ///< Of a coarse level, at which its forces are taken.
    std::vector<Block> blocks;
    Loading loading;
    Restriction restriction;                  ///< Of the finer level.
    std::vector<Prolongation> prolongations;  ///< On the coarser one.
  };

  /// The shares of the fabric's stiffness that all the levels bear, as means over the cloth.
  struct Shares {
    double stretch = 0;       ///< At rest.
    double full_stretch = 0;  ///< With hardening and friction.
    double bending = 0;
  };

  /// For steps in the steps of that plan, or shorter ones.
  Hierarchy(Level finest, StepPlan plan, bool coarsens);

  /// Where a load is too local or the cloth too folded for the coarse levels, the finest is too
  /// soft. This bounds its strain there, by what the coarse levels see of the true strain.
  void find_bounds(std::span<const Float3> positions);

  /// The finest level's strains are believed as far as the coarse ones bear them out, by the last
  /// bounds, and less in a triangle that is softer than the rest.
  [[nodiscard]] StrainTrust strain_trust() const;

  /// How far the friction in each spring has slid. They suit only the same hierarchy.
  [[nodiscard]] std::vector<double> slips() const;
  void set_slips(std::span<const double> values);

  void set_wind(const Air& air, double time, std::span<const Float3> positions);

  /// Finds the cloth's own forces and drag, for a step of that length.
  void take_forces(std::span<const Float3> positions, std::span<const Float3> velocities,
                   float step, SlowForces slow);

  /// Changes the cloth's velocities by those forces, and finds where they would lead.
  void integrate(const StepUpdate& update, Particles& particles);

  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  [[nodiscard]] Shares shares() const { return shares_; }

 private:
  std::optional<Coarsening> add_layer(Level& level, StepPlan plan, bool coarsens);
  void tie_last_layers(const Level& fine, const Level& coarse);
  void average_level(int level, const ForcePoints& finer);
  void take_forces_from(int level, const SlowForces& slow);
  void add_coarser_accelerations(int level, const Block& block);

  float damping_steps_;
  float narrowing_;  // See largest_contraction().
  std::vector<Layer> layers_;
  Shares shares_;
  int strain_level_ = 0;  // The first level with which most of the stretch stiffness is borne.

  LengthBounds bounds_;
  std::vector<float> strain_shares_;
  std::vector<float> areas_;
  std::vector<Float3> winds_;
};

}  // namespace muslin
