#pragma once

#include <algorithm>
#include <functional>

namespace muslin {

// Results must not depend on the thread count: let each index write its own output, and add up
// afterwards in index order.

/// Calls body(i) for each i below `size`, handing a thread about `grain` indices at a time.
void parallel_for(int size, int grain, const std::function<void(int)>& body);

/// A loop for short, like jobs that come again and again: it allocates nothing, and a thread tends
/// to get the same indices each time.
void share_out(int size, void (*call)(const void* body, int index), const void* body);

template <typename Body>
void share_out(int size, const Body& body) {
  share_out(
      size, [](const void* own, int index) { (*static_cast<const Body*>(own))(index); }, &body);
}

/// Calls body(first, end) for runs of that length.
void share_out_runs(int size, int length, const auto& body) {
  share_out((size + length - 1) / length,
            [&](int run) { body(run * length, std::min(size, (run + 1) * length)); });
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second);

/// Runs a job on at most that many threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& job);

}  // namespace muslin
