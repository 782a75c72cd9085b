#include "formats/files/numbered_files.hpp"
#include <fmt/core.h>
#include "base/math.hpp"
#include "base/text.hpp"
#include "formats/files/input_guard.hpp"
#include "formats/files/output.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

/// The parts of a name on either side of its number.
std::pair<std::string, std::string> around_number(const std::string& name) {
  const std::size_t last = name.rfind('#');
  return {name.substr(0, name.find_last_not_of('#', last) + 1), name.substr(last + 1)};
}

}  // namespace

fs::path tile_pattern(const fs::path& path) {
  return path.parent_path() /
         replace_all(replace_all(path.filename().string(), "<UDIM>", "#"), "<udim>", "#");
}

std::map<double, fs::path> files_by_number(const fs::path& pattern) {
  const auto [before, after] = around_number(pattern.filename());
  std::map<double, fs::path> found;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(pattern.parent_path() / ".", ignored)) {
    const std::string own = entry.path().filename();
    if (own.size() <= before.size() + after.size() || !own.starts_with(before) ||
        !own.ends_with(after)) {
      continue;
    }
    const std::string digits = own.substr(before.size(), own.size() - before.size() - after.size());
    if (digits.find_first_not_of("0123456789") == std::string::npos) {
      found[to_number(digits)] = pattern.parent_path() / own;
    }
  }
  return found;
}

std::vector<fs::path> numbered_files(const fs::path& pattern) {
  const std::map<double, fs::path> found = files_by_number(pattern);
  if (found.empty()) throw Error(fmt::format("{}: no file has such a name", pattern.string()));
  std::vector<fs::path> files;
  for (const auto& [number, file] : found) {
    const double expected = found.begin()->first + count(files);
    if (number != expected) {
      throw Error(fmt::format("{}: frame {} is missing", pattern.string(), expected));
    }
    files.push_back(file);
    InputGuard::note(file);  // It may be read only after the output is checked.
  }
  return files;
}

fs::path numbered_path(const fs::path& pattern, int number) {
  std::string name = pattern.filename();
  if (!is_numbered(pattern)) {
    name = pattern.stem().string() + "_####" + pattern.extension().string();
  }
  const auto [before, after] = around_number(name);
  const std::size_t digits = name.size() - before.size() - after.size();
  return pattern.parent_path() / fmt::format("{}{:0{}}{}", before, number, digits, after);
}

void check_numbered_writable(const fs::path& pattern, int first, int last) {
  check_writable(numbered_path(pattern, last));
  for (int number = first; number < last; ++number) {
    check_replaceable(numbered_path(pattern, number));
  }
}

}  // namespace muslin
