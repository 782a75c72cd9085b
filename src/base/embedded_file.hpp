#pragma once

#include <string_view>

namespace muslin {

/// A file that the build puts into the library. See cmake/embed.cmake.
struct EmbeddedFile {
  std::string_view name;  ///< Without its folder and its extension.
  std::string_view text;
};

}  // namespace muslin
