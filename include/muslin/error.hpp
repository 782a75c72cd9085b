#pragma once

#include <stdexcept>

namespace muslin {

/// Bad input. The message says where, what, and what to do about it.
/// A solve that misses its tolerance does not throw: its result says so.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace muslin
