#pragma once

#include <functional>

#include "muslin/lab.hpp"
#include "solvers/accurate/cascade.hpp"

namespace muslin {

/// A weightless specimen between two clamps, one of which moves slowly along a path.
class Clamps {
 public:
  // A strain is an extension, an angle of shear or a curvature.
  static Clamps tensile(const Fabric& fabric, const TensileSettings& settings);
  static Clamps shear(const Fabric& fabric, Direction direction);
  static Clamps bend(const Fabric& fabric, Direction direction);

  /// Lets the specimen come to rest at that strain, from where it was last kept. Returns the work
  /// per area that a further unit of strain would take.
  double try_strain(double strain);

  /// Makes the last trial the start of the next.
  void keep();

  [[nodiscard]] bool converged() const { return converged_; }

 private:
  struct Place {
    Vec3 position;
    Vec3 normal{0, 1, 0};
  };

  /// Where a point of the flat specimen would be, if a strain were uniform.
  using Path = std::function<Place(Vec3 point, double strain)>;

  struct Stage {
    double strain = 0;
    Pose pose;
    std::vector<YarnFriction> frictions;
  };

  /// A specimen that `stays_flat` is kept from buckling.
  Clamps(const PinnedMesh& specimen, const Fabric& fabric, Path path, bool stays_flat);

  /// Moves every vertex as the path would, or only those in the clamps.
  [[nodiscard]] Pose carried(const Stage& from, double strain, bool only_clamps) const;

  StaticModel model_;
  Path path_;
  Dissection plan_;
  double area_ = 0;
  Stage kept_;
  Stage tried_;
  bool converged_ = true;
};

}  // namespace muslin
