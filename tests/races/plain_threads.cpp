// base/parallel.hpp on std::thread. ThreadSanitizer cannot see the locks inside Debian's TBB, and
// would take every loop for a race.
#include <algorithm>
#include <future>
#include <utility>
#include <vector>
#include "base/fork.hpp"
#include "base/parallel.hpp"

namespace muslin {
namespace {

thread_local int allowed_threads = 3;

}  // namespace

void with_helpers(int members, Task task) {
  std::vector<std::future<void>> helpers;
  for (int member = 1; member < members; ++member) {
    helpers.push_back(std::async(std::launch::async, [&task, member] {
      allowed_threads = 1;
      task(member);
    }));
  }
  task(0);
  for (std::future<void>& helper : helpers) helper.get();
}

void parallel_for(int size, int grain, const std::function<void(int)>& body) {
  // Fixed shares, since handing indices out would order the threads and hide races.
  const int members = std::clamp((size + grain - 1) / grain, 1, thread_count());
  with_helpers(members, [&](int member) {
    for (int i = member; i < size; i += members) body(i);
  });
}

void with_forks(const std::function<void()>& recursion) { recursion(); }

void fork_for(int size, int grain, const std::function<void(int)>& body) {
  parallel_for(size, grain, body);
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second) {
  parallel_for(2, 1, [&](int i) { (i == 0 ? first : second)(); });
}

int thread_count() { return allowed_threads; }

void with_threads(int threads, const std::function<void()>& job) {
  const int before = std::exchange(allowed_threads, threads > 0 ? threads : allowed_threads);
  job();
  allowed_threads = before;
}

void parallel_in_order(int size, const std::function<std::string(int)>& make,
                       const std::function<void(const std::string&)>& take) {
  std::vector<std::string> texts(size);
  parallel_for(size, 1, [&](int i) { texts[i] = make(i); });
  for (const std::string& text : texts) take(text);
}

}  // namespace muslin
