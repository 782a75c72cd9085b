#pragma once

#include <string_view>

#include "command.hpp"

namespace muslin::cli {

enum ExitStatus { done = 0, bad_input = 2, failed = 3 };

struct Manner {
  bool json = false;
  bool quiet = false;
};

/// Runs a command and prints what it has to say.
ExitStatus run(const Command& command, const Arguments& arguments, Manner manner);

void print_error(std::string_view message, Manner manner);

}  // namespace muslin::cli
