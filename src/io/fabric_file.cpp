#include "io/fabric_file.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "fabric/fabric.hpp"
#include "fabric/quantities.hpp"
#include "io/file.hpp"
#include "io/toml_table.hpp"
#include "muslin/error.hpp"
#include "muslin/files.hpp"

namespace muslin {
namespace {

constexpr int format_number = 1;

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : as_utf8(text)) {
    if (c == '"' || c == '\\') result += '\\';
    result += is_control(c) ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return result + '"';
}

std::string comment(std::string_view text) {
  std::string line = as_utf8(text);
  std::erase_if(line, is_control);
  return "# " + line;
}

}  // namespace

Fabric parse_fabric(std::string_view text, const std::string& file) {
  const TomlTable root = TomlTable::parse(text, file);
  root.check_format(format_number);
  root.allow({"format", "name", "weight", "thickness", "friction", "stretch", "bending"});
  Fabric fabric{.name = root.optional_text("name").value_or(std::filesystem::path(file).stem()),
                .weight = root.quantity("weight", quantities::weight),
                .thickness = root.optional_quantity("thickness", quantities::thickness),
                .friction = root.optional_quantity("friction", quantities::friction)};

  const TomlTable stretch = root.table("stretch");
  stretch.allow({"warp", "weft", "shear"});
  fabric.stretch = {.warp = stretch.quantity("warp", quantities::stretch),
                    .weft = stretch.quantity("weft", quantities::stretch),
                    .shear = stretch.quantity("shear", quantities::shear)};

  const TomlTable bending = root.table("bending");
  bending.allow({"warp", "weft", "bias"});
  fabric.bending = {.warp = bending.quantity("warp", quantities::rigidity),
                    .weft = bending.quantity("weft", quantities::rigidity),
                    .bias = bending.optional_quantity("bias", quantities::rigidity)};
  try {
    check(fabric);
  } catch (const Error& error) {
    bending.fail("bias", error.what());  // Every other value has been checked as it was read.
  }
  return fabric;
}

std::string fabric_text(const Fabric& fabric, std::string_view heading, const Sources& sources) {
  constexpr int digits_kept = 12;
  std::string text;
  for (const std::string_view line : split(heading, '\n')) text += comment(line) + '\n';
  text += fmt::format("format = {}\nname = {}\n", format_number, toml_string(fabric.name));
  std::string_view open_table;
  for (const FabricValue& value : values_of(fabric, digits_kept)) {
    const std::vector<std::string_view> path = split(value.key, '.');
    if (path.size() > 1 && path.front() != open_table) {
      open_table = path.front();
      text += fmt::format("\n[{}]\n", open_table);
    }
    const bool has_unit = value.text.find(' ') != std::string::npos;
    const std::string line =
        fmt::format("{} = {}", path.back(), has_unit ? toml_string(value.text) : value.text);
    const auto source = sources.find(value.key);
    text +=
        source == sources.end() ? line : fmt::format("{:<21} {}", line, comment(source->second));
    text += '\n';
  }
  return text;
}

Fabric read_fabric(const std::filesystem::path& path) {
  return parse_fabric(read_text(path), path);
}

void write_fabric(const std::filesystem::path& path, const Fabric& fabric) {
  check(fabric);
  write_bytes(path, fabric_text(fabric));
}

}  // namespace muslin
