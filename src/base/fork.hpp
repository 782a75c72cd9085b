#pragma once

#include <functional>

namespace muslin {

// For recursions. A thread that waits in parallel_for() helps only with that very loop. One that
// waits in fork_for() helps with any work of the same recursion, however deep, so an uneven tree
// keeps all threads busy. Such a thread must not hold on to thread-local room meanwhile.

/// Runs a recursion. A thread that waits in it takes up no other job.
void with_forks(const std::function<void()>& recursion);

/// As parallel_for(), within with_forks().
void fork_for(int size, int grain, const std::function<void(int)>& body);

}  // namespace muslin
