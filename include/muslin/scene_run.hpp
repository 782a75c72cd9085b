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
#include "muslin/skin.hpp"
#include "muslin/solver.hpp"

namespace muslin {

struct Fabric;  // In muslin/fabric.hpp.
struct Scene;   // In muslin/scene.hpp.

/// A scene that a program steps frame by frame, in either solver and without end. Everything
/// is in SI, and a rotation is a vector along its axis, as long as its angle. Cloths and colliders
/// are counted in the scene's order, with the bodies after the colliders, and vertices in their
/// mesh's. Bad arguments are thrown as an Error.
class SceneRun {
 public:
  /// All that changes, but for fabrics, frictions and skins. A run that has the same of those goes
  /// on from it with the same bits.
  struct Snapshot;

  /// Of one frame. Simulation has the same by frame, and defines them.
  struct Figures {
    int crossings = 0;
    int stray_crossings = 0;
    double strain = 0;
    double mean_strain = 0;
  };

  struct BodyState {
    Vec3 position;  ///< Of its centre of mass.
    Vec3 rotation;  ///< Since the start.
    Vec3 velocity;
    Vec3 spin;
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

  /// Steps several runs side by side. Returns whether all of them went well.
  static bool step_all(std::span<SceneRun* const> runs);

  /// The most that step() uses. With 0, as at first, it uses those of the calling oneTBB arena.
  void set_threads(int threads);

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
  [[nodiscard]] std::vector<Vec3> velocities(int cloth) const;
  [[nodiscard]] std::vector<Triangle> triangles(int cloth) const;

  /// Of its vertices, where it is: a jaw may lag behind its motion.
  [[nodiscard]] std::vector<Vec3> collider_positions(int collider) const;
  [[nodiscard]] BodyState body(int collider) const;

  // The forces are those of the last step, with friction.

  /// On each vertex, from all that touches it.
  [[nodiscard]] std::vector<Vec3> contact_forces(int cloth) const;

  /// With which each vertex pulls on its pin.
  [[nodiscard]] std::vector<Vec3> pin_forces(int cloth) const;

  /// From all that touches it.
  [[nodiscard]] Vec3 force_on_collider(int collider) const;
  [[nodiscard]] Vec3 torque_on_collider(int collider, Vec3 about) const;

  /// Pins vertices where they are: in the world, or on a collider. With a stiffness, in N/m, each
  /// is held by a spring.
  void attach(int cloth, std::span<const int> vertices, std::optional<int> collider = {},
              std::optional<double> stiffness = {});

  /// From any pins, the scene's too.
  void release(int cloth, std::span<const int> vertices);

  // What is moved goes straight there in the next step, and stays: its own motion no longer counts.

  /// The vertices must be pinned or attached.
  void move_pins(int cloth, std::span<const int> vertices, std::span<const Vec3> positions);

  /// From its place at the start. It turns about the middle of its bounds.
  void move_collider(int collider, Vec3 translation, Vec3 rotation = {});

  /// Of a mesh's vertices.
  void deform_collider(int collider, std::span<const Vec3> positions);

  // These act at once.

  void set_positions(int cloth, std::span<const Vec3> positions);
  void set_velocities(int cloth, std::span<const Vec3> velocities);
  void set_body(int collider, const BodyState& state);
  void set_wind(Vec3 wind);
  void set_fabric(int cloth, const Fabric& fabric);  ///< In place of the cloth's `fabric`.
  void set_friction(int collider, double friction);

  // The character is all that holds and moves the cloth. It is placed from its start, and turns
  // about the origin. Whatever is not moved afterwards rides along.

  /// It goes there in the next step, and the cloth feels that share of the motion. Planes stay.
  void move_character(Vec3 translation, Vec3 rotation = {}, double felt = 1);

  /// The whole scene is there at once, and goes on as it was.
  void teleport(Vec3 translation, Vec3 rotation = {});

  /// Puts the cloth and the bodies at rest as they started, where the pins or the skin now are.
  void reset();

  /// One for each vertex.
  void set_skin(int cloth, std::span<const SkinVertex> skin);
  void move_joints(std::span<const Joint> joints);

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
