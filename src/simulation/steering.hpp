#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "muslin/skin.hpp"
#include "simulation/simulator.hpp"

namespace muslin {

/// Returns the index. Throws Error if it is not below that size.
int checked_index(std::string_view what, int index, int size);

/// Throws Error unless each is a number within a million.
void check_finite(std::string_view what, std::span<const Vec3> vectors);

/// What a program asks of a simulator for its next frame. Vertices are those of the model. Bad
/// arguments are thrown as an Error, and change nothing.
class Steering {
 public:
  /// Keeps a reference.
  Steering(Simulator& simulator, Controls own);

  /// From its place at the start, which rides with the character. It turns about the `pivot`.
  void move_collider(int collider, Vec3 pivot, Vec3 translation, Vec3 rotation);

  /// Pins vertices where they are: in the world, or on a collider.
  void attach(std::span<const int> vertices, std::optional<int> collider, double stiffness);
  void release(int vertex);

  /// These place the character from its start; it turns about the origin.
  void move_character(Vec3 translation, Vec3 rotation, double felt);
  void teleport(Vec3 translation, Vec3 rotation);

  /// In place of any for the same vertices. One without a limit is left alone.
  void set_skin(const std::map<int, SkinVertex>& skin);
  void move_joints(std::span<const Joint> joints);

  /// Puts the cloth at rest, in its skinned shape or else in that of its start, where its pins and
  /// colliders are now told to be.
  void reset();

  /// Takes stored controls, which have only the wind of their air.
  void restore(Controls stored);

  Controls controls;

 private:
  struct Skinned {
    SkinVertex skin;
    Vec3 place;  // As it was given.
    Vec3 normal;
  };

  [[nodiscard]] Affine motion_to(Vec3 translation, Vec3 rotation) const;
  [[nodiscard]] Affine skinning_of(const SkinVertex& skin) const;
  [[nodiscard]] Affine motion_of_pins() const;
  void lead_skin();

  Simulator& simulator_;
  std::map<int, Skinned> skin_;  // By vertex.
  std::vector<Affine> joints_;   // None until they are moved.
};

}  // namespace muslin
