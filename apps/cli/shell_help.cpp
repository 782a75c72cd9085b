#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include "base/text.hpp"
#include "command.hpp"

namespace muslin::cli {
namespace {

/// What may follow some words, from none to a whole command's.
std::map<std::string, std::vector<std::string>> followers() {
  std::map<std::string, std::vector<std::string>> table;
  for (const Command& command : all_commands()) {
    std::string before;
    for (const std::string_view word : words_of(command.name)) {
      if (std::ranges::count(table[before], word) == 0) table[before].emplace_back(word);
      before += fmt::format("{} ", word);
    }
    table[before] = {"--help", "--json", "--quiet"};
    for (const Option& option : command.options) {
      if (option.name.starts_with('-')) table[before].push_back(option.name);
    }
  }
  return table;
}

std::string bash_completion() {
  std::string cases;
  for (const auto& [before, words] : followers()) {  // Longer commands come first.
    cases.insert(0, fmt::format("    \"{}\"*) words=\"{}\" ;;\n", before, fmt::join(words, " ")));
  }
  return fmt::format(R"sh(_muslin() {{
  local words typed=${{COMP_WORDS[COMP_CWORD]}}
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  COMPREPLY=()
  [[ $words == -* && $typed != -* ]] || COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -o default -F _muslin muslin
)sh",
                     cases);
}

std::string fish_completion() {
  std::string text =
      "function __muslin_after\n  string match -qr -- $argv[1] (string join ' ' -- (commandline "
      "-opc)[2..] '')\nend\n";
  for (const auto& [before, words] : followers()) {
    const bool are_flags = words[0].starts_with('-');
    text += fmt::format("complete -c muslin -n '__muslin_after \"^{}{}\"' ", before,
                        are_flags ? "" : "\\$");
    text += are_flags ? replace_all(fmt::to_string(fmt::join(words, " ")), "--", "-l ")
                      : fmt::format("-f -a '{}'", fmt::join(words, " "));
    text += '\n';
  }
  return text;
}

void run_completion(const Arguments& arguments, Output& output) {
  const int shell = arguments.choice("SHELL", {"bash", "zsh", "fish"});
  output.text = shell == 2 ? fish_completion() : bash_completion();
  if (shell == 1) output.text.insert(0, "autoload -Uz bashcompinit && bashcompinit\n");
  output.json["text"] = output.text;
}

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-") + '\n';
}

void run_man(const Arguments& /*arguments*/, Output& output) {
  std::string& page = output.text = R"(.TH MUSLIN 1 "" "muslin )" MUSLIN_VERSION R"("
.SH NAME
muslin \- make a digital twin of a real fabric
.SH SYNOPSIS
.B muslin
.I COMMAND
[\fIARGUMENT\fR...] [\fB\-\-json\fR] [\fB\-\-quiet\fR] [\fB\-\-threads\fR \fIN\fR] [\fB\-\-seed\fR \fIN\fR]
.SH DESCRIPTION
A quantity carries its unit, such as 30cm or 150gsm; a bare number is SI.
With \fB\-\-json\fR, a command prints one JSON object.
Defaults stand in brackets.
.SH COMMANDS
)";
  for (const Command& command : all_commands()) {
    page += fmt::format(".SS muslin {}\n{}", command.name, roff(command.help + '.'));
    for (const Option& option : command.options) {
      if (option.name == "--threads" || option.name == "--seed") continue;
      page += ".TP\n.B " + roff(option.name + ' ' + option.value) + roff(option.help);
    }
    page += ".PP\n.EX\n";
    for (const std::string_view line : examples_of(command.name)) page += roff(line);
    page += ".EE\n";
  }
  page +=
      ".SH EXIT STATUS\n0 if done; 2 for bad usage or input; 3 if the computation failed or missed "
      "its tolerance.\n";
  output.json["text"] = page;
}

}  // namespace

Command completion_command() {
  return {"completion",
          "Print a script that completes commands and flags",
          {{"SHELL", "", "bash, zsh or fish", true}},
          run_completion};
}

Command man_command() { return {"man", "Print the manual page", {}, run_man}; }

}  // namespace muslin::cli
