#pragma once

#include <string>
#include "muslin/error.hpp"

namespace muslin {

/// Runs an action, and puts a place, such as a file or a flag, before the message of any Error.
auto with_place(const std::string& place, const auto& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(place + ": " + error.what());
  }
}

}  // namespace muslin
