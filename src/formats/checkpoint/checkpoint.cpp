#include "formats/checkpoint/checkpoint.hpp"

#include <tuple>

#include "base/checksum.hpp"
#include "base/place.hpp"
#include "formats/checkpoint/fields.hpp"
#include "formats/checkpoint/format_1.hpp"
#include "formats/files/file.hpp"

namespace muslin {
namespace {

// In every format, the file is a signature line, the format's number, the fields and a checksum.
constexpr std::int32_t newest_format = 3;

}  // namespace

std::string checkpoint_bytes(const Checkpoint& checkpoint) {
  return sealed("checkpoint", to_bytes(std::tie(newest_format, checkpoint)));
}

Checkpoint parse_checkpoint(std::string_view bytes) {
  std::string_view body = unsealed("checkpoint", bytes);
  const auto format = take<std::int32_t>(body);
  if (format > newest_format) throw Error("this checkpoint needs a newer Muslin");
  Checkpoint checkpoint = format < 3 ? migrate_format_1(body) : from_bytes<Checkpoint>(body);
  checkpoint.format = format;
  if (format == 1) checkpoint.welds_layers = true;
  return checkpoint;
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const std::string bytes = read_bytes(path);
  return with_place(path, [&] { return parse_checkpoint(bytes); });
}

}  // namespace muslin
