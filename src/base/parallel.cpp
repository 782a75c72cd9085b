#include "base/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/fork.hpp"

namespace muslin {

// Both loops are isolated: a thread that waits inside one simulation must not pick up another
// whole simulation, which would hold the first one back. Each has a context of its own, since a
// loop cancelled by a failure elsewhere would return early and leave its output unwritten.

void with_forks(const std::function<void()>& recursion) {
  tbb::this_task_arena::isolate(recursion);
}

void fork_for(int size, int grain, const std::function<void(int)>& body) {
  const auto run = [&](const tbb::blocked_range<int>& range) {
    for (int i = range.begin(); i < range.end(); ++i) body(i);
  };
  const tbb::blocked_range<int> all(0, size, grain);
  if (size <= grain) return run(all);
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(all, run, tbb::simple_partitioner(), context);
}

void parallel_for(int size, int grain, const std::function<void(int)>& body) {
  if (size <= grain) return fork_for(size, grain, body);
  tbb::this_task_arena::isolate([&] { fork_for(size, grain, body); });
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second) {
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] { tbb::parallel_invoke(first, second, context); });
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void with_threads(int threads, const std::function<void()>& job) {
  const int cores = tbb::info::default_concurrency();
  tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute(job);
}

void parallel_in_order(int size, const std::function<std::string(int)>& make,
                       const std::function<void(const std::string&)>& take) {
  int next = 0;
  const auto deal = [&](tbb::flow_control& control) {
    if (next == size) control.stop();
    return next++;
  };
  // Only indices travel, since TBB leaks what is between two stages when one of them throws.
  std::vector<std::string> in_flight(3UL * thread_count());
  const auto fill = [&](int index) {
    in_flight[index % in_flight.size()] = make(index);
    return index;
  };
  const auto drain = [&](int index) {
    take(std::exchange(in_flight[index % in_flight.size()], {}));
  };
  constexpr auto serial = tbb::filter_mode::serial_in_order;
  tbb::parallel_pipeline(in_flight.size(),
                         tbb::make_filter<void, int>(serial, deal) &
                             tbb::make_filter<int, int>(tbb::filter_mode::parallel, fill) &
                             tbb::make_filter<int, void>(serial, drain));
}

void with_helpers(int members, Task task) {
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::task_group helpers(context);
    for (int member = 1; member < members; ++member) helpers.run([&task, member] { task(member); });
    try {
      task(0);
    } catch (...) {
      helpers.wait();
      throw;
    }
    helpers.wait();
  });
}

}  // namespace muslin
