#include "formats/mesh/animation_file.hpp"

#include <cstdint>

#include "base/binary.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "formats/files/output.hpp"

namespace muslin {
namespace {

std::int32_t total_points(const Animation& animation) {
  std::int32_t points = 0;
  for (const AnimatedMesh& object : animation.meshes) points += count(object.mesh.positions);
  return points;
}

void write_frames(FileWriter& file, const Animation& animation, std::endian order) {
  for (int frame = 0; frame < animation.frames; ++frame) {
    std::string bytes;
    for (int mesh = 0; mesh < count(animation.meshes); ++mesh) {
      for (const auto [x, y, z] : animation.positions(frame, mesh)) {
        for (const double value : {x, y, z}) put(bytes, static_cast<float>(value), order);
      }
    }
    file.write(bytes);
  }
}

void write_pc2(FileWriter& file, const Animation& animation) {
  std::string header("POINTCACHE2");
  header += '\0';
  put<std::int32_t>(header, 1);  // The version.
  put(header, total_points(animation));
  put<float>(header, 0);  // The first frame.
  put<float>(header, 1);  // Frames between samples.
  put<std::int32_t>(header, animation.frames);
  file.write(header);
  write_frames(file, animation, std::endian::little);
}

void write_mdd(FileWriter& file, const Animation& animation) {
  std::string header;
  put<std::int32_t>(header, animation.frames, std::endian::big);
  put(header, total_points(animation), std::endian::big);
  for (int frame = 0; frame < animation.frames; ++frame) {
    put(header, static_cast<float>(frame / animation.fps), std::endian::big);
  }
  file.write(header);
  write_frames(file, animation, std::endian::big);
}

using AnimationWriter = void (*)(FileWriter&, const Animation&);

AnimationWriter writer_for(const std::filesystem::path& path) {
  const std::map<std::string, AnimationWriter> writers{
      {".pc2", write_pc2}, {".mdd", write_mdd}, {".glb", write_glb}, {".usda", write_usda}};
  const auto found = writers.find(extension_of(path));
  return found == writers.end() ? nullptr : found->second;
}

}  // namespace

bool is_animation_file(const std::filesystem::path& path) { return writer_for(path) != nullptr; }

bool is_point_cache(const std::filesystem::path& path) {
  return writer_for(path) == write_pc2 || writer_for(path) == write_mdd;
}

void write_animation(const std::filesystem::path& path, const Animation& animation) {
  FileWriter file(path);
  writer_for(path)(file, animation);
  file.commit();
}

}  // namespace muslin
