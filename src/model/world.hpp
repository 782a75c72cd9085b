#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "collision/contact.hpp"
#include "collision/surfaces.hpp"
#include "geometry/motion.hpp"
#include "geometry/rips.hpp"
#include "model/air.hpp"
#include "model/model.hpp"

namespace muslin {

inline constexpr double default_friction = 0.3;
inline constexpr double default_damping = 0.02;  ///< s

/// That cloth keeps from other things, m.
inline double default_gap(const Fabric& fabric) {
  return std::max(fabric.thickness.value_or(0), 0.001);
}

struct Pin {
  /// A place that is fixed to a collider's triangle.
  struct Attachment {
    int triangle = 0;  ///< Of the surfaces.
    std::array<double, 3> weights{};
    Vec3 offset;  ///< In the triangle's frame.
  };

  /// Whether it is not yet released in a step.
  [[nodiscard]] bool holds(double end_time, double step) const {
    return end_time - step / 2 < release;
  }

  std::vector<int> vertices;
  Motion motion;                        ///< Moves the vertices from where they start.
  std::vector<Attachment> attachments;  ///< By vertex, in place of a motion.
  std::optional<double> stiffness;      ///< Of each vertex's spring, N/m. A hard pin has none.
  double release = std::numeric_limits<double>::infinity();  ///< s
};

/// All the cloth of a scene as one model, with what acts on it. It does not change.
struct World {
  Model model;
  Surfaces surfaces;  ///< At the start, after untangling.
  std::vector<Pin> pins;
  Air air;
  std::function<std::vector<Vec3>(double time)> collider_points;  ///< As in the surfaces.
  /// Where a program holds a pinned vertex, in place of its pin's own motion. It may be empty.
  std::function<std::optional<Vec3>(int vertex, double time)> steering;
};

/// Where a pin's vertex `index` should be, given the colliders' points at that time.
Vec3 pin_target(const World& world, const Pin& pin, int index, double time,
                const std::vector<Vec3>& collider_points);

/// Everything that changes. A run that goes on from a copy gives the same bits.
struct State {
  int frame = 0;
  Pose pose;
  std::vector<Vec3> velocities;
  std::vector<Vec3> earlier_positions;  ///< One step ago.
  std::vector<Vec3> earlier_velocities;
  double last_step = 0;       ///< s; 0 at the start.
  int halvings = 0;           ///< Of the next step.
  double regularisation = 1;  ///< See Newton::Iterate.
  std::vector<Contact> contacts;
  bool may_be_tangled = true;
  std::vector<double> frictions;  ///< Between yarns, as the solver lays them out.
  std::vector<GasState> gas;      ///< By chamber.
  Rips rips;
  int tears = 0;  ///< That have started.
};

struct FrameReport {
  int steps = 0;
  int factorisations = 0;
  int rough_steps = 0;  ///< That missed the tolerance even at the shortest step.
  int crossings = 0;    ///< Edges that pass through a triangle at the frame's end.
  Vec3 crossing_place;  ///< Of one of them.
};

State initial_state(const World& world, const std::vector<Vec3>& velocities);

}  // namespace muslin
