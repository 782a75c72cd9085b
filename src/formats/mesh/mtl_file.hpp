#pragma once

#include <filesystem>
#include <functional>
#include <string>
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

}  // namespace muslin
