#pragma once

#include <filesystem>
#include <optional>

#include "model/tearing/torn_world.hpp"
#include "scene/scene.hpp"
#include "solvers/realtime/solver.hpp"

namespace muslin {

/// A scene that runs without end in the realtime solver, and that can be handled meanwhile.
class LiveScene {
 public:
  LiveScene(Scene scene, std::uint64_t seed);
  LiveScene(const LiveScene&) = delete;
  LiveScene& operator=(const LiveScene&) = delete;

  static constexpr double frame_time = 1.0 / 60;

  void step();

  /// Back to the start, without added pins, spheres and rips. Wind, fabric and gas stay as they
  /// are.
  void reset();

  /// Draws a vertex toward a place by a spring; or nothing.
  void grab(std::optional<int> vertex, Vec3 target = {});

  /// Pins a vertex where it is, or takes away the added pin that is at or beside it.
  void toggle_pin(int vertex);

  /// Beside the cloth.
  void add_sphere();

  /// The collider travels there in the next frames.
  void shift_collider(int body, Vec3 change) { wanted_offsets_[body] += change; }

  /// Cuts all the cloth from it. Throws Error if it is implausible.
  void set_fabric(const Fabric& fabric);

  /// Along the edges from one vertex of cloth to another. Returns whether that opened anything.
  bool cut(int from, int to);

  /// Adds strokes of a pump to every chamber, or with a negative number lets gas out.
  void pump(int strokes);

  Air air;

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] int frame() const { return state_.frame; }
  [[nodiscard]] const Model& model() const { return world_->now().model; }
  [[nodiscard]] const Surfaces& surfaces() const { return world_->now().surfaces; }
  [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }  ///< The surfaces'.
  [[nodiscard]] const std::vector<Hold>& holds() const { return holds_; }
  [[nodiscard]] int added_pins() const { return count(pins_); }
  [[nodiscard]] int added_spheres() const {
    return count(whole_.surfaces.bodies) - count(first_surfaces_.bodies);
  }
  [[nodiscard]] const State& state() const { return state_; }  ///< Its rips and gas are current.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return scene_.warnings; }

  /// By triangle: that of the warp or the weft, whichever is larger in size.
  [[nodiscard]] std::vector<double> strains() const;

  /// The coarser meshes that the solver uses, as they lie now.
  [[nodiscard]] std::vector<Mesh> levels() const;

 private:
  void pause();
  void resume();
  void gather_holds(double end_time, const std::vector<Vec3>& colliders);

  Scene scene_;
  World whole_;
  Surfaces first_surfaces_;  // Without added spheres.
  std::optional<TornWorld> world_;
  std::optional<RealtimeSolver> solver_;
  State state_;
  std::vector<Vec3> colliders_;
  std::vector<Vec3> points_;
  std::vector<Vec3> offsets_;  // By body.
  std::vector<Vec3> wanted_offsets_;
  std::vector<Hold> pins_;
  std::optional<Hold> grab_;
  std::vector<Hold> holds_;
};

}  // namespace muslin
