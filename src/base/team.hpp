#pragma once

#include <algorithm>
#include "base/task.hpp"

namespace muslin {

// Loops of a few microseconds, hundreds to a frame, are too short for a task scheduler. While a
// team is gathered, idle threads wait for them instead. Nothing here allocates.

/// Calls task(0), with up to that many threads to serve its share_out()s. It needs none of them.
void with_team(int threads, Task task);

enum class Schedule {
  as_they_come,
  evenly,  ///< One part for each thread, which costs less where the calls are short and alike.
};

/// Calls task(i) for each i below `size`; a thread tends to get the same ones each time. Outside a
/// team, or inside another such loop, the caller does all. The task must not throw.
void share_out(int size, Task task, Schedule schedule = Schedule::as_they_come);

/// Calls body(first, end) for runs of that length.
void share_out_runs(int size, int length, const auto& body,
                    Schedule schedule = Schedule::as_they_come) {
  share_out((size + length - 1) / length,
            [&](int run) { body(run * length, std::min(size, (run + 1) * length)); }, schedule);
}

}  // namespace muslin
