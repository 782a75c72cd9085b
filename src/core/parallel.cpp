#include "core/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <tbb/parallel_pipeline.h>
#include <tbb/task_group.h>
#include <algorithm>

namespace muslin {

// Both loops are isolated: a thread that waits inside one simulation must not pick up another
// whole simulation, which would hold the first one back. Each has a context of its own, since a
// loop cancelled by a failure elsewhere would return early and leave its output unwritten.

void parallel_for(int size, int grain, const std::function<void(int)>& body) {
  const auto run = [&](const tbb::blocked_range<int>& range) {
    for (int i = range.begin(); i < range.end(); ++i) body(i);
  };
  const tbb::blocked_range<int> all(0, size, grain);
  if (size <= grain) return run(all);
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(all, run, tbb::simple_partitioner(), context); });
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
  constexpr auto serial = tbb::filter_mode::serial_in_order;
  tbb::parallel_pipeline(3UL * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, int>(serial, deal) &
                             tbb::make_filter<int, std::string>(tbb::filter_mode::parallel, make) &
                             tbb::make_filter<std::string, void>(serial, take));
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
