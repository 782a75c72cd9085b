#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "formats/files/output.hpp"
#include "geometry/rips.hpp"

namespace muslin {

struct AnimatedMesh {
  std::string name;
  PolyMesh mesh;                 ///< In its own units.
  double unit = 1;               ///< m
  Rips rips;                     ///< A frame has positions for the copies that exist in it.
  std::filesystem::path folder;  ///< Of the mesh's file.
};

/// Meshes whose frames are fetched one at a time, so that memory does not grow with their number.
struct Animation {
  const std::vector<AnimatedMesh>& meshes;
  int frames = 0;
  double fps = 0;
  std::function<std::vector<Vec3>(int frame, int mesh)> positions;
};

/// Whether the extension is that of a format that holds a whole animation.
bool is_animation_file(const std::filesystem::path& path);

/// Whether it is that of one whose meshes cannot change.
bool is_point_cache(const std::filesystem::path& path);

void write_animation(const std::filesystem::path& path, const Animation& animation);

void write_glb(FileWriter& file, const Animation& animation);
void write_usda(FileWriter& file, const Animation& animation);

/// A USD text file, up to the inside of its root prim. A still has no time codes.
std::string usda_head(double unit, int frames, double fps);

}  // namespace muslin
