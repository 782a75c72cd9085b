#include "jobs/batch/store.hpp"
#include <algorithm>
#include "base/text.hpp"
#include "formats/files/output.hpp"
#include "jobs/batch/digest.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

// Its first line is the digest, and the rest is what the job printed.
constexpr std::string_view record_name = ".printed";

/// Relative to the job's folder, in order.
std::vector<fs::path> outputs_in(const fs::path& folder) {
  std::vector<fs::path> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    names.push_back(entry.path().lexically_relative(folder));
  }
  std::erase(names, record_name);
  std::ranges::sort(names);
  return names;
}

std::string digest_of_job(const fs::path& folder, std::string_view printed) {
  std::string all(printed);
  for (const fs::path& name : outputs_in(folder)) {
    if (!fs::is_directory(folder / name)) {
      all += '\0' + name.string() + digest_of_file(folder / name);
    }
  }
  return digest_of_bytes(all);
}

bool is_copy_of(const fs::path& original, const fs::path& file) {
  std::error_code absent;
  return fs::file_size(file, absent) == fs::file_size(original) &&
         digest_of_file(file) == digest_of_file(original);
}

}  // namespace

void keep_job(const fs::path& scratch, const fs::path& entry, const std::string& printed) {
  write_bytes(scratch / record_name, digest_of_job(scratch, printed) + '\n' + printed);
  fs::rename(scratch, entry);
}

std::optional<std::string> printed_by(const fs::path& entry) {
  if (!fs::exists(entry / record_name)) return std::nullopt;
  const std::string record = read_bytes(entry / record_name);
  std::string_view printed = record;
  const std::string_view digest = take_line(printed);
  return digest == digest_of_job(entry, printed) ? std::optional<std::string>(printed)
                                                 : std::nullopt;
}

std::vector<std::string> publish(const fs::path& from, const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& name : outputs_in(from)) {
    if (!name.has_parent_path()) names.push_back(name);
    if (fs::is_directory(from / name)) {
      make_folder(folder / name);
    } else if (!is_copy_of(from / name, folder / name)) {
      const fs::path copy = from.string() + ".copy";
      fs::copy_file(from / name, copy, fs::copy_options::overwrite_existing);
      fs::rename(copy, folder / name);
    }
  }
  return names;
}

}  // namespace muslin
