#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/colour.hpp"
#include "geometry/poly_mesh.hpp"

namespace muslin {

/// Takes a file's name and bytes, and returns the name under which it is kept.
using FileKeeper = std::function<std::string(const std::string& name, const std::string& bytes)>;

/// Hands over each MTL file that an OBJ mesh from that folder names, and each of their pictures.
/// The mesh and the MTL files then name what was kept. A file that is absent keeps its name.
void pass_materials(PolyMesh& mesh, const std::filesystem::path& folder, const FileKeeper& keep);

/// The same, into a folder. No file there is replaced: a name that is taken gets a number.
void copy_materials(PolyMesh& mesh, const std::filesystem::path& from,
                    const std::filesystem::path& to);

/// A material's Kd, which is linear, and its map_Kd.
struct BaseColour {
  std::optional<Rgb> colour;
  std::optional<std::filesystem::path> picture;
};

/// By name, from those of the mesh's MTL files that exist.
std::map<std::string, BaseColour> read_base_colours(const PolyMesh& mesh,
                                                    const std::filesystem::path& folder);

}  // namespace muslin
