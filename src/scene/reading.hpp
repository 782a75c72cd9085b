#pragma once

#include "formats/files/toml_table.hpp"
#include "geometry/box.hpp"
#include "scene/scene.hpp"

namespace muslin {

// What the parts of the scene file's reader share.

namespace quantities {
inline constexpr Quantity coordinate{"a coordinate", "m", "m", -1e7, 1e7};
inline constexpr Quantity size{"a size", "m", "m cm mm", 1e-4, 1e4};
inline constexpr Quantity time{"a time", "s", "s ms", 0, 1e6};
inline constexpr Quantity speed{"a speed", "m/s", "m/s km/h", -300, 300};
inline constexpr Quantity frame_rate{"a frame rate", "", "", 0.1, 1e4};
}  // namespace quantities

Vec3 read_vector(const TomlTable& table, std::string_view key,
                 const Quantity& kind = quantities::coordinate,
                 std::optional<Vec3> absent = std::nullopt);

/// A unit vector; up if it is absent.
Vec3 read_direction(const TomlTable& table, std::string_view key);

/// The two ends of an axis, which must differ.
std::array<Vec3, 2> read_ends(const TomlTable& table);

/// The keys "motion" and "pivot".
Motion read_motion(const TomlTable& table, Vec3 default_pivot);

/// A path that is relative to the scene file.
std::filesystem::path read_path(const TomlTable& table, std::string_view key, const Scene& scene);

/// Reads "name", and "mesh" with its "units" unless a built-in shape is given.
AnimatedMesh read_source(const TomlTable& table, const std::string& default_name,
                         std::optional<PolyMesh> built_in, Scene& scene);

/// Takes positions in the source's units to where "translate" and "rotate" put them, in metres.
std::function<std::vector<Vec3>(std::vector<Vec3>)> read_placement(const TomlTable& table,
                                                                   const AnimatedMesh& source);

/// Sets the object's welded mesh from its positions, and warns if its size is implausible.
void finish_object(const TomlTable& table, Scene::Object& object, Scene& scene);

/// The built-in sheet of a cloth; nothing if it has a mesh.
std::optional<PolyMesh> read_sheet(const TomlTable& cloth);

Scene::Cloth read_cloth(const TomlTable& table, Scene& scene);

/// The keys "pressure", "held_pressure", "volume", "gas" and "cap_holes", for a cloth that has its
/// cut.
void read_gas(const TomlTable& table, Scene::Cloth& cloth);

/// Likewise "tear_strain", "tear_force", "seam_strength" and "cuts".
void read_tearing(const TomlTable& table, Scene::Cloth& cloth);

/// Needs the cloths, to size a plane.
Scene::Collider read_collider(const TomlTable& table, Scene& scene);

/// Needs the colliders, which pins may be attached to.
std::vector<Scene::ClothPin> read_pins(const TomlTable& table, const Scene::Cloth& cloth,
                                       const Scene& scene);

/// The faces of a group that a key names.
const std::vector<int>& faces_of(const TomlTable& table, std::string_view key, const PolyMesh& mesh,
                                 const std::string& group);

}  // namespace muslin
