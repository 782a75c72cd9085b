#include "batch/inputs.hpp"
#include <fmt/core.h>
#include <glob.h>
#include <xxhash.h>
#include <algorithm>
#include <cmath>
#include <span>
#include "core/encoding.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "io/file.hpp"
#include "io/numbered_files.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

std::string hash_of_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Whatever stands between two like quotes on a line. Too many do no harm.
std::vector<std::string> quoted_in(std::string_view text) {
  constexpr std::size_t longest_path = 1024;
  std::vector<std::string> texts;
  for (std::size_t from = text.find_first_of("\"'"); from != std::string_view::npos;
       from = text.find_first_of("\"'", from + 1)) {
    const std::string_view rest = text.substr(from + 1, longest_path);
    const std::string_view own = rest.substr(0, rest.find(text[from]));
    if (own.find('.') == std::string_view::npos || own.find('\n') != std::string_view::npos) {
      continue;
    }
    texts.emplace_back(own);
    texts.push_back(replace_all(own, "%20", " "));  // As glTF writes a space.
    texts.push_back(replace_all(own, "\\", "/"));
  }
  return texts;
}

}  // namespace

fs::path Inputs::relative(const fs::path& path) const {
  return path_from(folder_, path).lexically_normal().lexically_relative(folder_);
}

std::vector<fs::path> Inputs::matching(const std::string& pattern) const {
  if (std::error_code ignored; fs::exists(folder_ / pattern, ignored)) return {relative(pattern)};
  const double lists = static_cast<double>(std::ranges::count(pattern, '{'));
  const double commas = static_cast<double>(std::ranges::count(pattern, ','));
  if (lists > 0) {
    check_limit(std::ceil(std::pow(1 + commas / lists, lists)), {10'000, "choices in a pattern"});
  }
  std::string base;
  for (const char c : pattern.starts_with('/') ? "" : folder_.string() + '/') base += {'\\', c};
  glob_t found{};
  glob((replace_all(base, "\\/", "/") + replace_all(pattern, "\\", "/")).c_str(),
       GLOB_NOSORT | GLOB_BRACE, nullptr, &found);
  std::vector<fs::path> paths;
  for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
    paths.push_back(relative(path));
  }
  globfree(&found);
  std::ranges::sort(paths, {}, [](const fs::path& path) { return path.native(); });
  return paths;
}

void Inputs::add(const fs::path& file, std::set<fs::path>& files) const {
  std::error_code ignored;
  if (!fs::is_regular_file(folder_ / file, ignored) || !files.insert(relative(file)).second) return;
  const std::string extension = extension_of(file);
  if (extension != ".toml" && extension != ".gltf") return;
  for (const std::string& name : quoted_in(as_utf8(read_bytes(folder_ / file)))) {
    if (!fs::is_directory(folder_ / file.parent_path() / name, ignored)) {
      gather(file.parent_path() / name, files);
    }
  }
}

void Inputs::gather(const fs::path& named, std::set<fs::path>& files) const {
  const fs::path path = tile_pattern(folder_ / named);
  std::error_code ignored;
  add(named, files);
  for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
    add(entry.path(), files);
  }
  if (!is_numbered(path) || !fs::is_directory(path.parent_path(), ignored)) return;
  for (const auto& [number, file] : files_by_number(path)) add(file, files);
}

std::string Inputs::hash_of(const Job& job) {
  std::string all = MUSLIN_VERSION + job.stem;
  for (const std::string& word : job.words) all += word + '\0';
  for (const fs::path& input : job.inputs) {
    if (!hashes_.contains(input)) {
      hashes_.emplace(input, hash_of_bytes(read_bytes(folder_ / input)));
    }
    all += input.string() + '\0' + hashes_.at(input);
  }
  return hash_of_bytes(all);
}

}  // namespace muslin
