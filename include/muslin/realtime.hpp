#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "muslin/fabric.hpp"
#include "muslin/mesh.hpp"
#include "muslin/skin.hpp"
#include "muslin/solids.hpp"
#include "muslin/solver.hpp"

namespace muslin {

struct Collider {
  std::variant<Sphere, Mesh, Capsule, Box, Plane> shape;
  double friction = 0.3;
};

struct ClothSetup {
  Mesh mesh;  ///< At rest. Every vertex must belong to a triangle.
  Fabric fabric;
  std::vector<int> pins;  ///< Vertices.
  std::vector<Collider> colliders;
  bool self_contact = true;
  Vec3 gravity{0, -9.81, 0};
  RealtimeSettings settings;
  std::vector<SkinVertex> skin;  ///< By vertex, or none.
};

/// A cloth that a program steps from its own loop. Bad arguments are thrown as an Error.
class RealtimeCloth {
 public:
  explicit RealtimeCloth(const ClothSetup& setup);
  RealtimeCloth(RealtimeCloth&& other) noexcept;
  RealtimeCloth& operator=(RealtimeCloth&& other) noexcept;
  ~RealtimeCloth();

  // Pins and colliders, counted as in the setup, travel to their new places during the next step.
  void move_pin(int pin, Vec3 position);
  /// It turns about the middle of its bounds, by a vector along the axis as long as the angle.
  void move_collider(int collider, Vec3 offset_from_start, Vec3 rotation = {});

  void deform_collider(int collider, std::span<const Vec3> positions);  ///< Of a mesh's vertices.

  void set_wind(Vec3 wind);

  // These are as in SceneRun. Place the character first, since all else rides along with it.
  void move_character(Vec3 translation, Vec3 rotation = {}, double felt = 1);
  void teleport(Vec3 translation, Vec3 rotation = {});
  void move_joints(std::span<const Joint> joints);
  void reset();

  /// Advances by up to a second.
  void step(double seconds);

  /// By vertex. The span stays valid as long as the cloth, and each step updates it.
  [[nodiscard]] std::span<const Float3> positions() const;

  /// Motions of the cloth that are finer than this are slowed, m. A budget makes it larger.
  [[nodiscard]] double finest_motion() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace muslin
