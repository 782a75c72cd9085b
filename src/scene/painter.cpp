#include "scene/painter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "image/picture.hpp"
#include "scene/preparing.hpp"

namespace muslin {
namespace {

using Mask = std::vector<std::array<double, 3>>;  // By triangle and corner.

Mask mask_of(const std::vector<double>& weights, const PreparedScene::Object& object,
             const SceneKey& key) {
  if (weights.size() != object.positions.size()) {
    (key / "weights")
        .fail(fmt::format("there are {} weights, but '{}' has {} vertices", weights.size(),
                          object.source.name, object.positions.size()));
  }
  Mask mask;
  for (const FaceTriangle& own : object.welded.sources) {
    mask.push_back(gather(weights, own.vertices));
  }
  return mask;
}

Mask mask_of(const std::string& group, const PreparedScene::Object& object, const SceneKey& key) {
  std::vector<double> weights(object.source.mesh.faces.size());
  for (const int face : faces_of(object.source.mesh, group, key / "group")) weights[face] = 1;
  Mask mask;
  for (const FaceTriangle& own : object.welded.sources) mask.emplace_back().fill(weights[own.face]);
  return mask;
}

Mask mask_of(const Scene::Span& box, const PreparedScene::Object& object, const SceneKey& key) {
  const std::vector<bool> inside = in_box(object, box, key / "box");
  return mask_of(std::vector<double>(inside.begin(), inside.end()), object, key);
}

Mask mask_of(Scene::Paint::Color channel, const PreparedScene::Object& object,
             const SceneKey& key) {
  const auto& colors = object.source.mesh.colors;
  if (colors.size() != object.positions.size()) {
    (key / "color")
        .fail(fmt::format("'{}' has no colour for each vertex; export them in an OBJ, PLY or glTF "
                          "file",
                          object.source.name));
  }
  std::vector<double> weights;
  for (const auto& own : colors) {
    const float level = channel == Scene::Paint::Color::grey ? luminance({own[0], own[1], own[2]})
                                                             : own.at(static_cast<int>(channel));
    weights.push_back(std::clamp(level, 0.0F, 1.0F));
  }
  return mask_of(weights, object, key);
}

Mask mask_of(const Scene::Paint::Map& map, const PreparedScene::Object& object,
             const SceneKey& key) {
  if (map.width < 1 || map.levels.empty() || map.levels.size() % map.width != 0) {
    (key / "map").fail("a map needs whole rows of levels");
  }
  Texture texture;
  Picture& picture = texture.tiles[Texture::repeating] = {map.width, count(map.levels) / map.width};
  std::ranges::transform(map.levels, picture.pixels.begin(), grey);
  const std::vector<Vec2>& uvs = object.source.mesh.uvs;
  const Box2 span = object.is_built_in ? bounds(uvs) : Box2{{0, 0}, {1, 1}};
  const Vec2 size = span.high - span.low;
  Mask mask;
  for (const FaceTriangle& own : object.welded.sources) {
    if (std::ranges::min(own.uvs) < 0) {
      (key / "map")
          .fail(fmt::format("a map needs UVs, but face {} of '{}' has none", own.face,
                            object.source.name));
    }
    std::ranges::transform(gather(uvs, own.uvs), mask.emplace_back().begin(), [&](Vec2 uv) {
      const Vec2 offset = uv - span.low;
      return std::min(1.0, texture.level({offset.x / size.x, offset.y / size.y}));
    });
  }
  return mask;
}

void lay_on(double value, double weight, PreparedScene::Coat& coat) {
  coat = {(1 - weight) * coat.bare_share, std::lerp(coat.paint, value, weight)};
}

}  // namespace

Painter::Painter(const std::vector<Scene::Paint>& coats, const PreparedScene::Object& object,
                 const SceneKey& key)
    : coats_(coats), object_(object) {
  for (const Scene::Paint& coat : coats) {
    const SceneKey own = (key / "paint")[count(masks_)];
    masks_.push_back(
        std::visit([&](const auto& kind) { return mask_of(kind, object, own); }, coat.mask));
    for (const std::array<double, 3>& corners : masks_.back()) {
      if (!std::ranges::all_of(corners, [](double weight) { return weight >= 0 && weight <= 1; })) {
        own.fail("a mask's weights must be numbers from 0 to 1");
      }
    }
  }
}

std::vector<PreparedScene::Coat> Painter::by_triangle(Value value) const {
  std::vector<PreparedScene::Coat> result(object_.welded.sources.size());
  for (int i = 0; i < count(coats_); ++i) {
    const std::optional<double> own = coats_[i].*value;
    for (int triangle = 0; own && triangle < count(result); ++triangle) {
      const auto [a, b, c] = masks_[i][triangle];
      lay_on(*own, (a + b + c) / 3, result[triangle]);
    }
  }
  return result;
}

std::vector<PreparedScene::Coat> Painter::by_vertex(Value value) const {
  const Mesh& mesh = object_.welded.mesh;
  std::vector<PreparedScene::Coat> result(mesh.positions.size());
  for (int i = 0; i < count(coats_); ++i) {
    const std::optional<double> own = coats_[i].*value;
    if (!own) continue;
    std::vector<double> weights(result.size());
    for (int triangle = 0; triangle < count(mesh.triangles); ++triangle) {
      for (int corner = 0; corner < 3; ++corner) {
        double& weight = weights[mesh.triangles[triangle][corner]];
        weight = std::max(weight, masks_[i][triangle][corner]);
      }
    }
    for (int vertex = 0; vertex < count(result); ++vertex) {
      lay_on(*own, weights[vertex], result[vertex]);
    }
  }
  return result;
}

void Painter::warn_of_empty_masks(std::vector<std::string>& warnings) const {
  for (int i = 0; i < count(masks_); ++i) {
    if (std::ranges::max(masks_[i]) != std::array<double, 3>{}) continue;
    warnings.push_back(fmt::format("paint[{}] of '{}' does nothing, since its mask is 0 everywhere",
                                   i, object_.source.name));
  }
}

}  // namespace muslin
