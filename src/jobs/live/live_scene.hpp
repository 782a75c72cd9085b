#pragma once

#include <filesystem>
#include <optional>

#include "jobs/live/timeline.hpp"
#include "scene/prepared_scene.hpp"
#include "simulation/simulator.hpp"

namespace muslin {

/// A scene that runs without end in the realtime solver, and that can be handled meanwhile.
class LiveScene {
 public:
  LiveScene(const Scene& scene, std::uint64_t seed);
  LiveScene(const LiveScene&) = delete;
  LiveScene& operator=(const LiveScene&) = delete;

  static constexpr double frame_time = 1.0 / 60;

  /// Shows the next frame. Past the latest, it is simulated.
  void step();

  /// Shows a frame from first_frame() to latest_frame(). Only the latest can be handled.
  void go_to(int frame);
  [[nodiscard]] int first_frame() const { return timeline_.first(); }
  [[nodiscard]] int latest_frame() const { return simulator_->frame(); }
  [[nodiscard]] bool is_live() const { return shown_ == latest_frame(); }

  /// Each cloth as it is shown, with the vertices, faces and units of its source.
  [[nodiscard]] std::vector<PolyMesh> shapes();

  /// Back to the start, without added pins, spheres and rips. Wind, fabric and gas stay as they
  /// are.
  void reset();

  /// Draws a vertex toward a place by a spring; or nothing.
  void grab(std::optional<int> vertex, Vec3 target = {});

  /// Pins a vertex where it is, or takes away the added pin that is at or beside it.
  void toggle_pin(int vertex);

  /// Beside the cloth.
  void add_sphere();

  /// A collider travels there in the next frames. A body gets the speed to go there in one.
  void shift_collider(int body, Vec3 change);

  /// Cuts all the cloth from it. Throws Error if it is implausible.
  void set_fabric(const Fabric& fabric);

  /// Along the edges from one vertex of cloth to another. Returns whether that opened anything.
  bool cut(int from, int to);

  /// Adds strokes of a pump to every chamber, or with a negative number lets gas out.
  void pump(int strokes);

  Air air;

  [[nodiscard]] const PreparedScene& scene() const { return scene_; }
  [[nodiscard]] int frame() const { return shown_; }
  [[nodiscard]] const Model& model() const { return simulator_->model(); }
  [[nodiscard]] const Surfaces& surfaces() const { return model().surfaces; }
  [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }  ///< The surfaces'.
  [[nodiscard]] std::vector<Hold> holds() const;  ///< Of all pins, and of the hand.
  [[nodiscard]] int added_pins() const { return count(pins_); }
  [[nodiscard]] int added_spheres() const {
    return surfaces().colliders() - count(scene_.colliders);
  }
  [[nodiscard]] const State& state() { return simulator_->state(); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return scene_.warnings; }

  /// By triangle: that of the warp or the weft, whichever is larger in size.
  [[nodiscard]] std::vector<double> strains() const;

  /// The coarser meshes that the solver uses, as they lie now.
  [[nodiscard]] std::vector<Mesh> levels() const { return simulator_->coarse_meshes(); }

 private:
  /// Of a collider from its own trajectory, m.
  struct Shift {
    Vec3 now;
    Vec3 wanted;
  };

  [[nodiscard]] std::optional<Hold> hand() const;
  void look();
  void record();

  PreparedScene scene_;
  Model start_;  // With the present fabric and gas, but without added spheres.
  std::optional<Simulator> simulator_;
  std::vector<Shift> shifts_;  // By collider.
  std::vector<Hold> pins_;
  std::optional<Hold> grab_;
  Timeline timeline_;
  int shown_ = 0;
  std::vector<Vec3> points_;
  std::vector<Hold> holds_;
};

}  // namespace muslin
