#include "formats/files/output.hpp"
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>
#include <cmath>
#include <csignal>
#include "base/text.hpp"
#include "formats/files/input_guard.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

// A temporary file is NAME.muslin-PROCESS.tmp.
constexpr std::string_view temporary_mark = ".muslin-";
constexpr std::size_t longest_name = 230;  // So that this fits in 255 bytes.

/// Follows links, so that a write replaces their target.
fs::path destination(const fs::path& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : resolved;
}

/// A pipe or a device, which cannot be replaced by renaming.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

std::string without_digits(std::string name) {
  std::erase_if(name, is_digit);
  return name;
}

/// Those of this name, with any frame's number, whose process is gone.
void remove_leftovers(const fs::path& target) {
  const std::string name = without_digits(target.filename().string().substr(0, longest_name));
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), ignored)) {
    const fs::path stem = entry.path().stem();
    const std::string mark = stem.extension();
    if (!mark.starts_with(temporary_mark) || without_digits(stem.stem()) != name) continue;
    const double process = try_number(mark.substr(temporary_mark.size())).value_or(0);
    if (process > 0 && process < 1e9 && kill(static_cast<pid_t>(process), 0) != 0 &&
        errno == ESRCH) {
      fs::remove(entry, ignored);
    }
  }
}

}  // namespace

FileWriter::FileWriter(fs::path path) : path_(std::move(path)) {
  check_replaceable(path_);
  if (!is_stream(path_)) {
    const fs::path target = destination(path_);
    temporary_ = target.parent_path() /
                 fmt::format("{}{}{}.tmp", target.filename().string().substr(0, longest_name),
                             temporary_mark, getpid());
  }
  file_.reset(std::fopen((temporary_.empty() ? path_ : temporary_).c_str(), "wb"));
  if (!file_) fail_to("write", path_);
}

FileWriter::~FileWriter() {
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void FileWriter::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    fail_to("write", path_);
  }
}

void FileWriter::flush() {
  if (std::fflush(file_.get()) != 0) fail_to("write", path_);
}

void FileWriter::commit() {
  flush();
  if (temporary_.empty()) return;
  std::error_code ignored;
  if (const auto old = fs::status(path_, ignored); fs::exists(old)) {
    fs::permissions(temporary_, old.permissions(), ignored);
  }
  if (fsync(fileno(file_.get())) != 0 ||
      std::rename(temporary_.c_str(), destination(path_).c_str()) != 0) {
    fail_to("write", path_);
  }
  temporary_.clear();
}

void write_bytes(const fs::path& path, std::string_view bytes) {
  FileWriter writer(path);
  writer.write(bytes);
  writer.commit();
}

void make_folder(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) fail_to("make the folder", path, failure.value());
}

void check_replaceable(const fs::path& path) {
  if (is_stream(path)) return;
  InputGuard::check(path);
  if (std::error_code ignored; fs::is_directory(path, ignored)) fail_to("write", path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail_to("write", path);
}

void check_writable(const fs::path& path) {
  if (is_stream(path)) return;
  remove_leftovers(destination(path));
  FileWriter trial(path);
  trial.write("?");
  trial.flush();
}

File claim(const fs::path& path) {
  std::error_code ignored;
  File file(std::fopen(path.c_str(), fs::is_directory(path, ignored) ? "re" : "abe"));
  if (!file) fail_to("write", path);
  if (flock(fileno(file.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(path.string() + ": another run is writing it; wait, or give another output");
  }
  return file;
}

double free_bytes(const fs::path& path) {
  std::error_code unknown;
  const fs::space_info space = fs::space(destination(path).parent_path(), unknown);
  return unknown || is_stream(path) ? INFINITY : static_cast<double>(space.available);
}

}  // namespace muslin
