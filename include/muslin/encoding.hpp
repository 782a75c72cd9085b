#pragma once

#include <optional>
#include <string>

namespace muslin {

/// While it lives, its thread reads in this encoding any text that is not UTF-8 and has no
/// byte-order mark. Throws Error if iconv does not know the name.
class StatedEncoding {
 public:
  explicit StatedEncoding(std::optional<std::string> name);
  StatedEncoding(const StatedEncoding&) = delete;
  StatedEncoding& operator=(const StatedEncoding&) = delete;
  ~StatedEncoding();

  /// Of this thread.
  static std::optional<std::string> current();

 private:
  std::optional<std::string> outer_;
};

}  // namespace muslin
