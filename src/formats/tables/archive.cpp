#include "formats/tables/archive.hpp"

#include <fmt/core.h>
#include <zip.h>

#include "base/limits.hpp"
#include "base/place.hpp"
#include "muslin/error.hpp"

namespace muslin {

Archive::Archive(std::string bytes)
    : bytes_(std::make_unique<const std::string>(std::move(bytes))), zip_(nullptr, zip_discard) {
  zip_source_t* source = zip_source_buffer_create(bytes_->data(), bytes_->size(), 0, nullptr);
  if (source != nullptr) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (zip_) return;
  zip_source_free(source);
  throw Error("the archive is damaged or cut short");
}

std::vector<std::string> Archive::names() const {
  std::vector<std::string> result;
  for (zip_int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index) {
    if (const char* name = zip_get_name(zip_.get(), index, 0)) result.emplace_back(name);
  }
  return result;
}

bool Archive::has(const std::string& name) const {
  return zip_name_locate(zip_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::string Archive::read(const std::string& name) const {
  zip_stat_t status;
  if (zip_stat(zip_.get(), name.c_str(), ZIP_FL_NOCASE, &status) != 0) {
    throw Error(fmt::format("the archive has no part '{}'", name));
  }
  with_place(fmt::format("its part '{}'", name),
             [&] { check_limit(static_cast<double>(status.size), limits::table_bytes); });
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(zip_.get(), status.index, 0), zip_fclose);
  std::string bytes(status.size + 1, '\0');  // The checksum is tested on reaching the end.
  if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) + 1 != std::ssize(bytes)) {
    throw Error(fmt::format("its part '{}' is damaged or encrypted", name));
  }
  bytes.pop_back();
  return bytes;
}

bool is_archive(std::string_view bytes) { return bytes.starts_with("PK\x03\x04"); }

}  // namespace muslin
