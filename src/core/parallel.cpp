#include "core/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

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

void with_threads(int threads, const std::function<void()>& job) {
  const int cores = tbb::info::default_concurrency();
  tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute(job);
}

}  // namespace muslin
