#include "command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/parallel.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/files/file.hpp"
#include "formats/files/input_guard.hpp"
#include "formats/files/output.hpp"
#include "formats/look/look_file.hpp"
#include "muslin/error.hpp"

namespace muslin::cli {
namespace {

template <typename Integer>
Integer whole_number(const std::string& name, std::string_view text, Integer lowest,
                     Integer highest) {
  Integer value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status != std::errc() || end != text.end() || value < lowest || value > highest) {
    throw Error(
        fmt::format("{}: '{}' is not a whole number from {} to {}", name, text, lowest, highest));
  }
  return value;
}

}  // namespace

std::optional<std::string> Arguments::text(const std::string& name) const {
  return all(name).empty() ? std::nullopt : std::optional(all(name).back());
}

std::optional<double> Arguments::quantity(const std::string& name, const Quantity& kind) const {
  const std::optional<std::string> written = text(name);
  if (!written) return std::nullopt;
  return with_place(name, [&] { return parse_quantity(*written, kind); });
}

std::optional<int> Arguments::integer(const std::string& name, int lowest, int highest) const {
  const std::optional<std::string> written = text(name);
  return written ? std::optional(whole_number(name, *written, lowest, highest)) : std::nullopt;
}

std::optional<Vec3> Arguments::point(const std::string& name) const {
  const std::optional<std::string> written = text(name);
  if (!written) return std::nullopt;
  return with_place(name, [&] {
    const std::vector<std::string_view> parts = split(*written, ',');
    if (parts.size() != 3) {
      throw Error(fmt::format("'{}' is not three numbers such as 0,1.5,2", *written));
    }
    const auto part = [&](int i) { return parse_quantity(parts[i], quantities::position); };
    return Vec3{part(0), part(1), part(2)};
  });
}

std::uint64_t Arguments::seed() const {
  return whole_number<std::uint64_t>("--seed", text("--seed").value_or("0"), 0,
                                     std::numeric_limits<std::uint64_t>::max());
}

int Arguments::choice(const std::string& name, const std::vector<std::string_view>& choices) const {
  const std::optional<std::string> written = text(name);
  if (!written) return 0;
  return with_place(name, [&] { return choose("value", *written, choices); });
}

std::optional<std::string> Arguments::file_name(const std::string& name,
                                                std::string_view extension) const {
  std::optional<std::string> path = text(name);
  if (!path) return path;
  const std::string given = extension_of(*path);
  if (path->empty() || (!given.empty() && given != extension)) {
    throw Error(fmt::format("{}: '{}' must end in {}", name, *path, extension));
  }
  return path;
}

std::optional<std::string> Arguments::output(const std::string& name,
                                             std::string_view extension) const {
  std::optional<std::string> path = file_name(name, extension);
  if (path) check_writable(*path);
  return path;
}

void Output::write(const std::string& path, std::string_view bytes) {
  write_bytes(path, bytes);
  written.push_back(path);
}

Option output_option(const std::string& value, const std::string& help) {
  return {.name = "--output", .value = value, .help = help, .required = true, .short_name = "-o"};
}

void execute(const Command& command, const Arguments& arguments, Output& output) {
  static_cast<void>(arguments.seed());  // Refused if bad, even where nothing is random.
  with_threads(arguments.integer("--threads", 0, 4096).value_or(0), [&] {
    const InputGuard guard;
    const StatedEncoding encoding =
        with_place("--encoding", [&] { return StatedEncoding(arguments.text("--encoding")); });
    command.run(arguments, output);
  });
  output.json["warnings"] = output.warnings;
}

}  // namespace muslin::cli
