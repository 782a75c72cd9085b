#pragma once

#include <string>
#include <vector>
#include "formats/look/look_file.hpp"
#include "formats/mesh/mesh_frames.hpp"
#include "muslin/weave.hpp"
#include "yarn/weaving.hpp"

namespace muslin {

/// The file's look, with what the settings replace.
WeaveLook weave_look(const LookTable& root, const ClothSettings& settings,
                     std::vector<std::string>& warnings);

/// A woven mesh through its frames, in metres.
class Garment {
 public:
  /// `name` is for messages.
  Garment(const std::string& name, MeshFrames frames, WeaveLook look, const ClothSettings& settings,
          std::vector<std::string>& warnings);

  [[nodiscard]] const Weaving& weaving() const { return *weaving_; }
  [[nodiscard]] int frames() const { return frames_.size; }
  std::vector<Vec3> positions(int frame) { return in_metres(frames_.at(frame)); }

 private:
  [[nodiscard]] std::vector<Vec3> in_metres(std::vector<Vec3> positions) const;

  double unit_;
  MeshFrames frames_;
  std::optional<Weaving> weaving_;
};

}  // namespace muslin
