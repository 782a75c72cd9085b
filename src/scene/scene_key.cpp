#include "scene/scene_key.hpp"

#include <fmt/core.h>

#include <utility>

namespace muslin {

SceneKey::SceneKey(const Scene::Origin* origin, std::string address, const SceneKey* parent)
    : origin_(origin), address_(std::move(address)) {
  const auto own = origin->lines.find(address_);
  line_ = own != origin->lines.end() ? own->second : parent->line_;
}

void SceneKey::fail(std::string_view message) const {
  if (line_ > 0) throw Error(fmt::format("{}:{}: {}", origin_->name, line_, message));
  const std::string file = origin_->name.empty() ? "" : origin_->name + ": ";
  const std::string key = origin_->lines.empty() ? address_ + ": " : "";
  throw Error(file + key + std::string(message));
}

}  // namespace muslin
