#pragma once

#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "base/task.hpp"

namespace muslin {

// Results must not depend on the thread count: let each index write its own output, and add up
// afterwards in index order.

/// Calls body(i) for each i below `size`, handing a thread about `grain` indices at a time.
void parallel_for(int size, int grain, const std::function<void(int)>& body);

/// The sum of term(i) for each i below `size`, in runs of that length.
double parallel_sum(int size, int run, const auto& term) {
  std::vector<double> sums((size + run - 1) / run);
  parallel_for(static_cast<int>(sums.size()), 1, [&](int index) {
    double sum = 0;
    for (int i = run * index; i < size && i < run * (index + 1); ++i) sum += term(i);
    sums[index] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second);

/// That a loop may use here.
int thread_count();

/// Runs a job on at most that many threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& job);

/// Makes texts in parallel, and hands them over in order. Only a few exist at once.
void parallel_in_order(int size, const std::function<std::string(int)>& make,
                       const std::function<void(const std::string&)>& take);

/// Calls task(0) here, and meanwhile the other members' on threads that are idle, or afterwards if
/// none is. It allocates nothing.
void with_helpers(int members, Task task);

}  // namespace muslin
