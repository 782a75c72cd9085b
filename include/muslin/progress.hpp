#pragma once

#include <functional>

namespace muslin {

/// Told the fraction of a job that is done, from any thread but never from two at once.
/// To cancel the job, throw: the exception reaches the job's caller.
using Progress = std::function<void(double fraction)>;

}  // namespace muslin
