#pragma once

#include <filesystem>
#include <optional>

#include "realtime/solver.hpp"
#include "scene/scene.hpp"

namespace muslin {

/// A scene that runs without end in the realtime solver, and that can be handled meanwhile.
class LiveScene {
 public:
  LiveScene(const std::filesystem::path& file, std::uint64_t seed);
  LiveScene(const LiveScene&) = delete;
  LiveScene& operator=(const LiveScene&) = delete;

  static constexpr double frame_time = 1.0 / 60;

  void step();

  /// Back to the start, without added pins and spheres. Wind and fabric stay as they are.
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

  Air air;

  [[nodiscard]] int frame() const { return frame_; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Surfaces& surfaces() const { return surfaces_; }
  [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }  ///< The surfaces'.
  [[nodiscard]] const std::vector<Hold>& holds() const { return holds_; }
  [[nodiscard]] int added_pins() const { return count(pins_); }
  [[nodiscard]] int added_spheres() const {
    return count(surfaces_.bodies) - count(world_.surfaces.bodies);
  }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return scene_.warnings; }

  /// By triangle: that of the warp or the weft, whichever is larger in size.
  [[nodiscard]] std::vector<double> strains() const;

  /// The coarser meshes that the solver uses, as they lie now.
  [[nodiscard]] std::vector<Mesh> levels() const;

 private:
  void restart(const State& state);
  void restart();
  void gather_holds(double end_time, const std::vector<Vec3>& colliders);

  Scene scene_;
  World world_;
  Model model_;
  Surfaces surfaces_;
  std::optional<RealtimeSolver> solver_;
  int frame_ = 0;
  std::vector<Vec3> points_;
  std::vector<Vec3> offsets_;  // By body.
  std::vector<Vec3> wanted_offsets_;
  std::vector<Hold> pins_;
  std::optional<Hold> grab_;
  std::vector<Hold> holds_;
};

}  // namespace muslin
