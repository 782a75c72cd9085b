#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace muslin {

/// While it lives, the files that its thread has read cannot be written by that thread. So no
/// output replaces an input, however deep in other files that input is named. The innermost guard
/// alone counts.
class InputGuard {
 public:
  InputGuard();
  InputGuard(const InputGuard&) = delete;
  InputGuard& operator=(const InputGuard&) = delete;
  ~InputGuard();

  /// What is read from now on is the job's own work, such as its checkpoint.
  void close() { is_open_ = false; }

  /// In the order in which they were first read.
  [[nodiscard]] const std::vector<std::filesystem::path>& inputs() const { return ordered_; }

  /// The paths by which they were read, whose links are not followed.
  [[nodiscard]] const std::set<std::filesystem::path>& names() const { return names_; }

  static void note(const std::filesystem::path& input);
  static bool is_input(const std::filesystem::path& file);

  /// Throws Error if it is an input.
  static void check(const std::filesystem::path& output);

 private:
  InputGuard* outer_;
  std::set<std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> ordered_;
  std::set<std::filesystem::path> names_;
  bool is_open_ = true;
};

}  // namespace muslin
