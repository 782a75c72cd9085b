#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "scene/prepared_scene.hpp"
#include "scene/scene_key.hpp"

namespace muslin {

/// Lays coats of paint on an object's welded mesh, each over those before it.
class Painter {
 public:
  using Value = std::optional<double> Scene::Paint::*;

  /// Keeps references to both. `key` is that of the table with the paint. Throws Error if the
  /// object lacks what a mask needs.
  Painter(const std::vector<Scene::Paint>& coats, const PreparedScene::Object& object,
          const SceneKey& key);

  /// A triangle has the mean of its corners' masks.
  [[nodiscard]] std::vector<PreparedScene::Coat> by_triangle(Value value) const;

  /// A vertex has the fullest of its corners' masks, so a group includes its border.
  [[nodiscard]] std::vector<PreparedScene::Coat> by_vertex(Value value) const;

  void warn_of_empty_masks(std::vector<std::string>& warnings) const;

 private:
  const std::vector<Scene::Paint>& coats_;
  const PreparedScene::Object& object_;
  std::vector<std::vector<std::array<double, 3>>> masks_;  // By coat, triangle and corner.
};

}  // namespace muslin
