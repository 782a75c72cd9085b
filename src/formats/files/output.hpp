#pragma once

#include "formats/files/file.hpp"

namespace muslin {

/// Writes a temporary file beside the path, which replaces it only on commit().
class FileWriter {
 public:
  explicit FileWriter(std::filesystem::path path);
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;
  ~FileWriter();

  void write(std::string_view bytes);
  void flush();
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;  // Empty for a pipe or a device, and once committed.
  File file_;
};

void write_bytes(const std::filesystem::path& path, std::string_view bytes);

/// With those above it, unless it exists.
void make_folder(const std::filesystem::path& path);

/// Throws Error if the path is that of a folder, of a file that is read-only, or of an input.
void check_replaceable(const std::filesystem::path& path);

/// Throws the Error now that write_bytes() would throw after a long computation. It also removes
/// the temporary files of killed runs that wrote there.
void check_writable(const std::filesystem::path& path);

/// Keeps other runs from a file or a folder for as long as the result is open. Throws Error if one
/// has it. On a file system without locks, it keeps none away.
[[nodiscard]] File claim(const std::filesystem::path& path);

/// On the disk that would hold the path; infinite if that is unknown.
double free_bytes(const std::filesystem::path& path);

}  // namespace muslin
