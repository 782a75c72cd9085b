#pragma once

#include <map>
#include <string>
#include <vector>
#include "geometry/ray.hpp"
#include "scene/prepared_scene.hpp"

namespace muslin {

/// Guide curves for stitches, which are clicked onto the cloth of a scene and move with it.
class Sketch {
 public:
  /// A hit on the scene's joined cloth. One on another cloth starts a new guide.
  void add(const PreparedScene& scene, const Hit& hit);
  void end_guide() { is_open_ = false; }
  void undo();

  /// Where the guides are now.
  [[nodiscard]] std::vector<std::vector<Vec3>> lines(const std::vector<Vec3>& points,
                                                     std::span<const Triangle> triangles) const;

  /// OBJ lines on each cloth's mesh as its file has it, by the cloth's name.
  [[nodiscard]] std::map<std::string, std::string> obj_texts() const;

 private:
  struct Guide {
    std::string cloth;
    std::vector<Hit> hits;  // Each with its place in the cloth's file.
  };

  std::vector<Guide> guides_;
  bool is_open_ = false;
};

}  // namespace muslin
