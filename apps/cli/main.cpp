#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include <sys/auxv.h>
#include <csignal>
#include "base/text.hpp"
#include "command.hpp"
#include "run.hpp"

namespace muslin::cli {
namespace {

CLI::App* add_command(CLI::App& app, const Command& command) {
  const std::vector<std::string_view> words = split(command.name, ' ');
  CLI::App* parent = words.size() > 1 ? app.get_subcommand(std::string(words.front())) : &app;
  CLI::App* parser = parent->add_subcommand(std::string(words.back()), command.help);
  for (const Option& option : command.options) {
    const std::string names =
        option.short_name.empty() ? option.name : option.short_name + "," + option.name;
    const bool is_switch = option.name.starts_with('-') && option.value.empty();
    CLI::Option* added = is_switch ? parser->add_flag(names) : parser->add_option(names);
    added->description(option.help)->type_name(option.value);
    added->required(option.required);
    if (option.repeats) added->expected(1, -1)->allow_extra_args();
  }
  std::string footer = "Examples:";
  for (const std::string_view line : examples_of(command.name)) footer.append("\n  ").append(line);
  parser->footer(footer);
  parser->add_flag("--json")->description("Print one JSON object, in SI units");
  parser->add_flag("--quiet")->description("Print no progress or messages");
  return parser;
}

/// The innermost command that was named.
const CLI::App* innermost(const CLI::App* app) {
  while (!app->get_subcommands().empty()) app = app->get_subcommands().front();
  return app;
}

std::string usage_error(const CLI::App& app, const CLI::ParseError& error) {
  const CLI::App* parser = innermost(&app);
  std::vector<std::string> known;
  for (const CLI::App* command : parser->get_subcommands({})) known.push_back(command->get_name());
  const bool needs_command = !known.empty();
  if (!needs_command) {
    for (const CLI::Option* option : parser->get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
  }
  const std::vector<std::string_view> choices(known.begin(), known.end());
  std::vector<std::string> extra = app.remaining(true);
  std::erase(extra, "--");  // It only ends the options.
  if (extra.empty()) {
    return needs_command ? "a command is needed" + suggest("", choices) : error.what();
  }
  const std::string word = extra.front().substr(0, extra.front().find('='));
  if (!needs_command && !word.starts_with('-')) {
    return "unexpected argument '" + extra.front() + "'";
  }
  return (needs_command ? "unknown command '" : "unknown option '") + word + "'" +
         suggest(word, choices);
}

/// As it was started, so that it is found without /proc too.
std::filesystem::path own_program() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives an address as a number.
  const std::filesystem::path started = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  std::error_code failure;
  const std::filesystem::path resolved = std::filesystem::canonical(started, failure);
  return failure ? started : resolved;
}

int parse_and_run(std::span<char*> words) {
  CLI::App app("Muslin makes a digital twin of a real fabric.", "muslin");
  app.set_version_flag("--version", "muslin " MUSLIN_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->column_width(32);
  app.add_subcommand("lab", "Run a virtual instrument: drape, cantilever, tensile, shear, bend")
      ->require_subcommand(1);
  app.add_subcommand("fabric", "Work with fabric files: show, list, import, export")
      ->require_subcommand(1);
  const std::vector<Command> commands = all_commands();
  std::map<const CLI::App*, const Command*> command_of;
  for (const Command& command : commands) command_of[add_command(app, command)] = &command;

  const auto given = [&](std::string_view flag) {
    return std::ranges::find(words, flag) != words.end();
  };
  const Manner manner{.json = given("--json"), .quiet = given("--quiet")};
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    if (words.size() == 1) std::fputs(app.help().c_str(), stderr);
    print_error(usage_error(app, error), manner);
    return bad_input;
  }

  const CLI::App* parser = innermost(&app);
  const Command& command = *command_of.at(parser);
  Arguments arguments{.program = own_program(), .words = words.data()};
  for (const Option& option : command.options) {
    arguments.values[option.name] = parser->get_option(option.name)->results();
  }
  return run(command, arguments, manner);
}

}  // namespace
}  // namespace muslin::cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like a full disk.
  try {
    return muslin::cli::parse_and_run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return muslin::cli::failed;
  }
}
