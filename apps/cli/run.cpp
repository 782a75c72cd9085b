#include "run.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "muslin/error.hpp"
#include "progress_bar.hpp"

namespace muslin::cli {
namespace {

std::string as_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

bool print(const std::string& text) {
  return std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0;
}

ExitStatus run_or_throw(const Command& command, const Arguments& arguments, Manner manner) {
  Json json = Json::object();
  Output output{.json = json, .progress = [&](const std::string& label) {
                  return manner.quiet ? Progress() : progress_bar(label);
                }};
  static_cast<void>(arguments.seed());  // Refused if bad, even where nothing is random.
  with_threads(arguments.integer("--threads", 0, 4096).value_or(0),
               [&] { command.run(arguments, output); });

  json["warnings"] = output.warnings;
  if (!print(manner.json ? as_line(json) : output.text)) {
    throw std::runtime_error("cannot write to stdout");
  }
  if (!manner.quiet || !output.met_tolerance) {
    for (const std::string& warning : output.warnings) fmt::print(stderr, "warning: {}\n", warning);
  }
  if (!manner.quiet) {
    for (const std::string& file : output.written) fmt::print(stderr, "Wrote {}\n", file);
  }
  return output.met_tolerance ? done : failed;
}

}  // namespace

ExitStatus run(const Command& command, const Arguments& arguments, Manner manner) {
  try {
    return run_or_throw(command, arguments, manner);
  } catch (const Error& error) {
    print_error(error.what(), manner);
    return bad_input;
  } catch (const std::bad_alloc&) {
    print_error("out of memory", manner);
  } catch (const std::exception& error) {
    print_error(error.what(), manner);
  }
  return failed;
}

void print_error(std::string_view message, Manner manner) {
  for (const std::string_view line : split(message, '\n')) fmt::print(stderr, "error: {}\n", line);
  if (manner.json) print(as_line({{"error", message}, {"warnings", Json::array()}}));
}

}  // namespace muslin::cli
