#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "muslin/mesh.hpp"
#include "muslin/solver.hpp"

namespace muslin {

struct Scene;  // In muslin/scene.hpp.

/// A scene that a program steps frame by frame, in either solver and without end. Everything
/// is in SI. Cloths and colliders are counted in the scene's order, and vertices in their mesh's.
/// Bad arguments are thrown as an Error.
class SceneRun {
 public:
  /// All that changes. A run that goes on from it has the same bits.
  struct Snapshot;

  /// Of one frame. Simulation has the same by frame, and defines them.
  struct Figures {
    int crossings = 0;
    int stray_crossings = 0;
    double strain = 0;
    double mean_strain = 0;
  };

  explicit SceneRun(const std::filesystem::path& scene, std::optional<Solver> solver = {},
                    std::uint64_t seed = 0);
  explicit SceneRun(const Scene& scene, std::optional<Solver> solver = {}, std::uint64_t seed = 0);
  SceneRun(SceneRun&& other) noexcept;
  SceneRun& operator=(SceneRun&& other) noexcept;
  ~SceneRun();

  /// Advances by one frame. Returns whether it met its tolerance, and the solver knows of no
  /// crossing. If not, warnings() says what went wrong.
  bool step();

  /// Measures this frame against the colliders as they were moved, as simulate() does each frame.
  /// It takes some milliseconds for a garment, which step() does not spend.
  [[nodiscard]] Figures inspect();

  [[nodiscard]] int frame() const;
  [[nodiscard]] double fps() const;
  [[nodiscard]] std::vector<std::string> cloths() const;
  [[nodiscard]] std::vector<std::string> colliders() const;

  /// Of the scene, and the solver's of the frames so far.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// Of this frame, for good: a step makes new ones. Tearing appends vertices.
  [[nodiscard]] std::shared_ptr<const std::vector<Vec3>> positions(int cloth) const;
  [[nodiscard]] std::vector<Triangle> triangles(int cloth) const;

  /// On each vertex, from all that touches it, with friction.
  [[nodiscard]] std::vector<Vec3> contact_forces(int cloth) const;
  [[nodiscard]] Vec3 force_on_collider(int collider) const;

  // What is moved goes straight there in the next step, and stays: its own motion no longer counts.

  /// The vertices must be pinned in the scene.
  void move_pins(int cloth, std::span<const int> vertices, std::span<const Vec3> positions);
  /// From its place at the start. It turns about the middle of its bounds, by a rotation vector.
  void move_collider(int collider, Vec3 translation, Vec3 rotation = {});
  /// Of a mesh's vertices.
  void deform_collider(int collider, std::span<const Vec3> positions);

  [[nodiscard]] std::shared_ptr<const Snapshot> save() const;
  /// It must be from a run of the same scene, solver and seed.
  void restore(const Snapshot& snapshot);

  /// For a file or another process.
  static std::string to_bytes(const Snapshot& snapshot);
  static std::shared_ptr<const Snapshot> from_bytes(std::string_view bytes);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace muslin
