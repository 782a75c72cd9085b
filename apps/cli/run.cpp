#include "run.hpp"

#include <fmt/core.h>

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <nlohmann/json.hpp>

#include <algorithm>
#include "base/text.hpp"
#include "muslin/error.hpp"
#include "progress_bar.hpp"

namespace muslin::cli {
namespace {

constexpr int red = 31;
constexpr int yellow = 33;

std::string as_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// A name in a file must not send commands to the terminal.
std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](char c) { return is_control(c) && c != '\n' && c != '\t'; }, '?');
  return result;
}

bool print(const std::string& text) {
  return std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0;
}

/// A second Ctrl-C ends the program at once.
std::function<bool()> catch_interrupt() {
  static std::atomic<bool> interrupted = false;
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int own) {
      interrupted = true;
      std::signal(own, SIG_DFL);
    });
  }
  return [] { return interrupted.load(); };
}

/// In a colour of ANSI's, on a terminal that wants it.
void print_message(std::string_view label, int colour, std::string_view text) {
  const char* terminal = std::getenv("TERM");
  const bool is_plain = isatty(STDERR_FILENO) == 0 || std::getenv("NO_COLOR") != nullptr ||
                        (terminal != nullptr && std::string_view(terminal) == "dumb");
  if (is_plain) return fmt::print(stderr, "{}: {}\n", label, printable(text));
  fmt::print(stderr, "\x1b[1;{}m{}:\x1b[0m {}\n", colour, label, printable(text));
}

ExitStatus run_or_throw(const Command& command, const Arguments& arguments, Manner manner) {
  Json json = Json::object();
  Output output{
      .json = json,
      .progress =
          [&](const std::string& label) { return manner.quiet ? Progress() : progress_bar(label); },
      .catch_interrupt = catch_interrupt};
  execute(command, arguments, output);
  if (!print(manner.json ? as_line(json) : printable(output.text))) {
    throw std::runtime_error("cannot write to stdout");
  }
  if (!manner.quiet || !output.met_tolerance) {
    for (const std::string& warning : output.warnings) print_message("warning", yellow, warning);
  }
  if (!manner.quiet) {
    for (const std::string& file : output.written) {
      fmt::print(stderr, "Wrote {}\n", printable(file));
    }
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
  for (const std::string_view line : split(message, '\n')) print_message("error", red, line);
  if (manner.json) print(as_line({{"error", message}, {"warnings", Json::array()}}));
}

}  // namespace muslin::cli
