#include "scene/checkpoint.hpp"

#include "base/binary.hpp"
#include "base/place.hpp"
#include "formats/files/file.hpp"
#include "formats/files/output.hpp"

namespace muslin {
namespace {

// The file is this line, the format, the fields in the order of visit(), and a hash of all that.
// Numbers are little-endian, and a list starts with its length. Every format keeps the line, the
// format and the hash where they are.
constexpr std::string_view signature = "Muslin checkpoint\n";

/// FNV-1a. It goes on from the value of any bytes before these.
std::uint64_t hash(std::string_view bytes, std::uint64_t value = 0xcbf29ce484222325) {
  for (const unsigned char byte : bytes) value = (value ^ byte) * 0x100000001b3;
  return value;
}

/// In parts, since a cache may be larger than the memory. A pipe counts as empty.
std::uint64_t hash_of_file(const std::filesystem::path& file) {
  std::uint64_t value = hash("");
  if (std::error_code unknown; std::filesystem::is_regular_file(file, unknown)) {
    for_each_block(file, [&](std::string_view block) { value = hash(block, value); });
  }
  return value;
}

/// Passes each number of a checkpoint to a function that reads or writes it.
template <typename Number>
struct Fields {
  Number number;
  const std::string_view* unread = nullptr;

  void operator()(auto&... fields) const { (visit(fields), ...); }

  template <typename Value>
  requires std::is_arithmetic_v<Value>
  void visit(Value& value) const { number(value); }

  void visit(bool& value) const {
    std::uint8_t byte = value ? 1 : 0;
    number(byte);
    value = byte != 0;
  }

  template <typename Value, std::size_t Size>
  void visit(std::array<Value, Size>& values) const {
    for (Value& value : values) visit(value);
  }

  template <typename Value>
  void visit(std::vector<Value>& values) const {
    std::uint32_t size = values.size();
    number(size);
    if (unread != nullptr && size > unread->size() / sizeof(std::int32_t)) {
      throw Error("a list is too long");
    }
    values.resize(size);
    for (Value& value : values) visit(value);
  }

  void visit(Vec3& a) const { (*this)(a.x, a.y, a.z); }
  void visit(Pose& a) const { (*this)(a.positions, a.directors); }
  void visit(Contact& a) const {
    (*this)(a.pair.points, a.pair.first_side, a.triangles, a.weights, a.normal, a.range,
            a.stiffness, a.friction, a.force, a.slip);
  }
  void visit(GasState& a) const { (*this)(a.pressure, a.volume); }
  void visit(Rips::Copy& a) const { (*this)(a.parent, a.frame); }
  void visit(Rips& a) const { (*this)(a.copies, a.triangles); }
  void visit(State& a) const {
    (*this)(a.frame, a.pose, a.velocities, a.earlier_positions, a.earlier_velocities, a.last_step,
            a.halvings, a.regularisation, a.contacts, a.may_be_tangled, a.frictions, a.gas, a.rips,
            a.tears);
  }
  void visit(Diagnostics& a) const {
    (*this)(a.rough_steps, a.tangled_frames, a.first_tangled_frame, a.last_tangled_frame,
            a.first_tangle);
  }
  void visit(Checkpoint& a) const { (*this)(a.inputs, a.state, a.diagnostics, a.gas); }
};

void visit(Checkpoint& checkpoint, auto number, const std::string_view* unread = nullptr) {
  Fields<decltype(number)>{number, unread}(checkpoint);
}

}  // namespace

std::uint64_t fingerprint(std::span<const std::filesystem::path> files,
                          std::span<const std::uint64_t> numbers) {
  std::string bytes;
  for (const std::uint64_t number : numbers) put(bytes, number);
  for (const std::filesystem::path& file : files) put(bytes, hash_of_file(file));
  return hash(bytes);
}

void write_checkpoint(const std::filesystem::path& path, Checkpoint& checkpoint) {
  std::string bytes(signature);
  put(bytes, checkpoint.format);
  visit(checkpoint, [&](auto value) { put(bytes, value); });
  put(bytes, hash(bytes));
  write_bytes(path, bytes);
}

Checkpoint parse_checkpoint(std::string_view body) {
  Checkpoint checkpoint{.format = take<std::int32_t>(body)};
  if (checkpoint.format > checkpoint_format) throw Error("this checkpoint needs a newer Muslin");
  visit(
      checkpoint, [&]<typename Value>(Value& value) { value = take<Value>(body); }, &body);
  return checkpoint;
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const std::string bytes = read_bytes(path);
  return with_place(path, [&] {
    constexpr std::size_t hash_size = sizeof(std::uint64_t);
    if (!bytes.starts_with(signature) || bytes.size() < signature.size() + hash_size) {
      throw Error("not a checkpoint");
    }
    const std::string_view hashed = std::string_view(bytes).substr(0, bytes.size() - hash_size);
    std::string_view stated = std::string_view(bytes).substr(hashed.size());
    if (take<std::uint64_t>(stated) != hash(hashed)) throw Error("the checkpoint is damaged");
    return parse_checkpoint(hashed.substr(signature.size()));
  });
}

}  // namespace muslin
