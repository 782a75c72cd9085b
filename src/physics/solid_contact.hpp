#pragma once

#include <span>
#include <vector>

#include "model/solid_search.hpp"
#include "physics/rigid_unknowns.hpp"
#include "physics/term.hpp"

namespace muslin {

/// Contact and friction of rigids with other colliders, by the law of the cloth's contacts. Each
/// iteration finds the touches anew.
class SolidContactTerm : public Term {
 public:
  /// Keeps references. The passage lacks only the rigids at its end. `earlier` are the touches with
  /// which it starts.
  SolidContactTerm(const RigidUnknowns& unknowns, SolidSearch& search, const SolidPassage& passage,
                   std::vector<SolidTouch> earlier);

  /// Finds the touches on the way to those states.
  std::span<SolidTouch> head_for(std::span<const RigidState> ends);

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;
  void follow(const Pose& from, const NewtonMove& move) override;

  [[nodiscard]] bool is_empty() const { return touches_.empty(); }

  /// Those that bear a force if the step ends in that pose, with friction and the slip that
  /// remains.
  [[nodiscard]] std::vector<SolidTouch> loaded_touches(const Pose& pose) const;

 private:
  /// A touch, as a contact between a point at its separation and one at the origin.
  struct Spring {
    [[nodiscard]] std::array<Vec3, 2> points_in(const Pose& pose) const;

    Contact contact;
    std::vector<Link> links;
    Vec3 separation;  // If all of their nodes were at the origin.
  };

  [[nodiscard]] Spring spring_of(const SolidTouch& touch, const Pose& pose) const;
  [[nodiscard]] double stiffness_of(const SolidTouch& touch) const;

  const RigidUnknowns& unknowns_;
  SolidSearch& search_;
  SolidPassage passage_;
  std::vector<SolidTouch> touches_;
  std::vector<Spring> springs_;  // By touch, as of the last differentiate().
};

}  // namespace muslin
