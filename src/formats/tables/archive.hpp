#pragma once

#include <memory>
#include <string>
#include <vector>

struct zip;

namespace muslin {

/// A ZIP file, for reading. Its errors do not name it.
class Archive {
 public:
  explicit Archive(std::string bytes);

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::unique_ptr<const std::string> bytes_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
};

bool is_archive(std::string_view bytes);

}  // namespace muslin
