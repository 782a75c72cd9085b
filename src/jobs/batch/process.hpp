#pragma once

#include <sys/types.h>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>
#include "formats/files/file.hpp"

namespace muslin {

/// Another program, whose standard output is read. It is ended if it is dropped unfinished.
class Process {
 public:
  enum class Messages { hidden, shown };

  /// The first word is looked for in PATH. Throws Error if it cannot start.
  Process(std::vector<std::string> words, const std::filesystem::path& folder, Messages messages);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Nothing once it has closed its output.
  std::optional<std::string> next_line();

  /// Its exit status, or minus the signal that ended it.
  int wait();

 private:
  pid_t id_ = 0;
  File output_;
};

}  // namespace muslin
