#pragma once

#include <array>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scene/prepared_scene.hpp"
#include "scene/scene_key.hpp"

namespace muslin {

// What the parts of prepare() share.

/// Holds each number to its plausible range, as the file's reader does, and checks what needs no
/// mesh.
void check_values(const Scene& scene);

/// The key that a scene file has for that kind of gas.
constexpr std::string_view key_of(Scene::Gas::Kind kind) {
  return std::array{"pressure", "held_pressure", "volume"}.at(static_cast<int>(kind));
}

/// The one that is given, or else the default, changed until no other object has it.
std::string unique_name(const std::optional<std::string>& given, std::string by_default,
                        const PreparedScene& scene, const SceneKey& key);

/// The mesh that a cloth or a collider is given as; nothing if it has a built-in shape.
std::optional<PolyMesh> given_mesh(const auto& object) {
  if (const auto* mesh = std::get_if<Mesh>(&object.shape)) return as_poly_mesh(*mesh);
  if (const auto* mesh = std::get_if<PolyMesh>(&object.shape)) return *mesh;
  return std::nullopt;
}

/// From metres.
PolyMesh in_unit(PolyMesh mesh, double unit);

/// A translation, and a rotation about the middle of a mesh, in metres.
Motion placement_of(const AnimatedMesh& source, Vec3 translate, Vec3 rotate);

Motion motion_of(const Scene::Motion& motion, Vec3 default_pivot);

/// Sets the object's welded mesh from its positions.
void weld_object(PreparedScene::Object& object, Welding welding, const SceneKey& key);

/// Warns if a mesh is under a centimetre across, or over `largest` metres.
void check_size(const PreparedScene::Object& object, double largest, PreparedScene& scene);

/// The faces of a group.
const std::vector<int>& faces_of(const PolyMesh& mesh, const std::string& group,
                                 const SceneKey& key);

/// The welded vertices that some of the source's move with; -1 for one that is in no face.
std::vector<int> leaders_of(const PreparedScene::Cloth& cloth, std::span<const int> vertices,
                            const SceneKey& key);

/// The built-in sheet of a cloth, in metres.
PolyMesh sheet_of(const Scene::Cloth& cloth, const SceneKey& key);

/// Without its pins.
PreparedScene::Cloth prepare_cloth(const Scene::Cloth& given, PreparedScene& scene,
                                   const SceneKey& key);

/// The triangle and its edge, for each side of each seam. A seam is an edge whose sides differ in
/// their vertices, their UVs or their fabric.
std::set<std::pair<int, int>> seam_edges(const PreparedScene::Cloth& cloth);

/// The welded vertices along edges through some of the source's. `around` has their triangles.
std::vector<int> path_through(const PreparedScene::Cloth& cloth, std::span<const int> vertices,
                              const std::vector<std::vector<int>>& around, const SceneKey& key);

// These need the cloth's cut, and the last two its start.
void prepare_gas(const Scene::Gas& gas, PreparedScene::Cloth& cloth, const SceneKey& key);
void prepare_tearing(const Scene::Cloth& given, PreparedScene::Cloth& cloth, const SceneKey& key);
void prepare_construction(const Scene::Cloth& given, PreparedScene::Cloth& cloth,
                          const SceneKey& key);
void prepare_elastic(const Scene::Elastic& given, PreparedScene::Cloth& cloth, const SceneKey& key);

/// Of the scene's cloth with that index. Needs them all, since one cache may hold them all.
void prepare_start(const Scene::Cloth& given, int index, PreparedScene& scene, const SceneKey& key);

/// Likewise. Needs that cloth's pins too.
void prepare_proxy(const Scene::Cloth& given, int index, PreparedScene& scene, const SceneKey& key);

/// Whether each vertex of an object's source lies in a box.
std::vector<bool> in_box(const PreparedScene::Object& object, const Scene::Span& corners,
                         const SceneKey& key);

/// Needs the cloths, to size a plane.
PreparedScene::Collider prepare_collider(const Scene::Collider& given, PreparedScene& scene,
                                         const SceneKey& key);

/// Of a collider that will have that index, if its mass is spread evenly.
Rigid rigid_of(const PreparedScene::Collider& collider, int index, double mass);

/// The one with that index among the scene's bodies. Needs the colliders, which come before it.
PreparedScene::Collider prepare_body(const Scene::Body& given, int index, PreparedScene& scene,
                                     const SceneKey& key);

/// Needs the colliders, which pins may be attached to.
PreparedScene::ClothPin prepare_pin(const Scene::Pin& given, const PreparedScene::Cloth& cloth,
                                    const PreparedScene& scene, const SceneKey& key);

}  // namespace muslin
