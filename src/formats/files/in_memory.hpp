#pragma once

#include <any>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace muslin {

/// Gives a value a name, such as "<mesh 3>", for as long as it lives. The readers take that name in
/// place of a file's, wherever a command or a table of settings has it, and on any thread.
///
/// They know a PolyMesh, the frames of a point cache, a toml::table, and a std::string of a file's
/// bytes.
class InMemory {
 public:
  InMemory(std::string_view kind, std::string_view extension, std::any value);
  InMemory(const InMemory&) = delete;
  InMemory& operator=(const InMemory&) = delete;
  ~InMemory();

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Null if nothing has that name.
  static std::shared_ptr<const std::any> find(const std::filesystem::path& name);

 private:
  std::string name_;
};

/// Null if nothing of that type has the name.
template <typename Value>
std::shared_ptr<const Value> find_in_memory(const std::filesystem::path& name) {
  const std::shared_ptr<const std::any> owner = InMemory::find(name);
  const auto* value = std::any_cast<Value>(owner.get());
  return value == nullptr ? nullptr : std::shared_ptr<const Value>(owner, value);
}

}  // namespace muslin
