#include "formats/fabric/presets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "embedded/presets.hpp"
#include "formats/fabric/fabric_file.hpp"
#include "muslin/error.hpp"

namespace muslin {

std::span<const EmbeddedFile> presets() { return embedded::presets; }

bool is_preset_name(const std::filesystem::path& path, std::string_view name) {
  std::error_code ignored;
  return name.find_first_of("/\\.") == std::string_view::npos &&
         (!std::filesystem::exists(path, ignored) || std::filesystem::is_directory(path, ignored));
}

Fabric preset_fabric(std::string_view name) {
  const std::string wanted = replace_all(replace_all(to_lower(name), "_", "-"), " ", "-");
  std::vector<std::string_view> names;
  for (const EmbeddedFile& preset : presets()) {
    if (preset.name == wanted) return parse_fabric(preset.text, wanted);
    names.push_back(preset.name);
  }
  throw Error(fmt::format("'{}' is neither a file nor a preset{}", name, suggest(wanted, names)));
}

}  // namespace muslin
