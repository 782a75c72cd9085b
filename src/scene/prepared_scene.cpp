#include "scene/prepared_scene.hpp"

#include <cmath>

#include "scene/preparing.hpp"

namespace muslin {

PreparedScene prepare(const Scene& scene, Welding welding) {
  check_values(scene);
  PreparedScene prepared{.solver = scene.solver,
                         .realtime = scene.realtime,
                         .welding = welding,
                         .last_frame = static_cast<int>(std::round(scene.duration * scene.fps)),
                         .fps = scene.fps,
                         .settle = scene.settle,
                         .gravity = scene.gravity,
                         .air = {scene.air.density, scene.air.wind, scene.air.gusts},
                         .name = scene.origin.name.empty() ? "the scene" : scene.origin.name};
  const SceneKey cloths = SceneKey(scene) / "cloth";
  const SceneKey colliders = SceneKey(scene) / "collider";
  for (int i = 0; i < count(scene.cloths); ++i) {
    prepared.cloths.push_back(prepare_cloth(scene.cloths[i], prepared, cloths[i]));
  }
  for (int i = 0; i < count(scene.cloths); ++i) {
    prepare_start(scene.cloths[i], i, prepared, cloths[i]);
    prepare_construction(scene.cloths[i], prepared.cloths[i], cloths[i]);
  }
  for (int i = 0; i < count(scene.colliders); ++i) {
    prepared.colliders.push_back(prepare_collider(scene.colliders[i], prepared, colliders[i]));
  }
  for (int i = 0; i < count(scene.bodies); ++i) {
    prepared.colliders.push_back(
        prepare_body(scene.bodies[i], i, prepared, (SceneKey(scene) / "body")[i]));
  }
  for (int i = 0; i < count(scene.cloths); ++i) {
    PreparedScene::Cloth& cloth = prepared.cloths[i];
    for (const Scene::Pin& pin : scene.cloths[i].pins) {
      cloth.pins.push_back(
          prepare_pin(pin, cloth, prepared, (cloths[i] / "pins")[count(cloth.pins)]));
    }
    prepare_proxy(scene.cloths[i], i, prepared, cloths[i] / "proxy");
  }
  return prepared;
}

}  // namespace muslin
