#pragma once

#include <filesystem>
#include <string>
#include "formats/files/file.hpp"

namespace muslin {

/// What read_text() gives, block by block, so that a file of plain UTF-8 may be of any size.
class TextStream {
 public:
  explicit TextStream(const std::filesystem::path& path);

  /// Appends a block to the text. Returns false at the end of the file.
  bool read_into(std::string& text);

 private:
  std::string read_block();

  std::filesystem::path path_;
  File file_;
  std::string next_;
};

}  // namespace muslin
