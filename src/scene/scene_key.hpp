#pragma once

#include <string>
#include <string_view>

#include "base/units.hpp"
#include "formats/files/toml_table.hpp"
#include "muslin/scene.hpp"

namespace muslin {

/// A part of a scene, such as "cloth[0].pins[1]". Faults are told at its line if the scene is from
/// a file, and otherwise by that name.
class SceneKey {
 public:
  /// The whole scene. Keeps a reference to it.
  explicit SceneKey(const Scene& scene) : origin_(&scene.origin) {}

  SceneKey operator/(std::string_view key) const {
    return {origin_, key_within(address_, key), this};
  }
  SceneKey operator[](int index) const {
    return {origin_, address_ + '[' + std::to_string(index) + ']', this};
  }

  [[noreturn]] void fail(std::string_view message) const;

  /// Runs an action, and puts this place before the message of any Error.
  // NOLINTNEXTLINE(modernize-use-nodiscard): an action may return nothing.
  auto at(const auto& action) const {
    try {
      return action();
    } catch (const Error& error) {
      fail(error.what());
    }
  }

 private:
  SceneKey(const Scene::Origin* origin, std::string address, const SceneKey* parent);

  const Scene::Origin* origin_;
  std::string address_;
  int line_ = 0;  // Its own, or else that of the nearest key around it; 0 for none.
};

}  // namespace muslin
