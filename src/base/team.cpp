#include "base/team.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>
#include <utility>
#include "base/parallel.hpp"

namespace muslin {
namespace {

constexpr int most_parts = 64;

void wait_until(const auto& is_ready) {
  constexpr int patience = 4096;
  for (int tries = 0; !is_ready(); ++tries) {
    if (tries >= patience) std::this_thread::yield();
  }
}

class Team {
 public:
  explicit Team(int members) : members_(members) {}

  void lead(int size, Task task, Schedule schedule) {
    task_ = &task;
    size_ = size;
    const int parts = std::min(size, schedule == Schedule::evenly ? members_ : most_parts);
    const std::uint64_t round = round_.load(std::memory_order_relaxed) + 1;
    parts_.store(parts, std::memory_order_relaxed);
    left_.store(parts, std::memory_order_relaxed);
    for (int part = 0; part < parts; ++part) {
      tickets_[part].round.store(round, std::memory_order_release);
    }
    round_.store(round, std::memory_order_release);
    work(0, round);
    wait_until([&] { return left_.load(std::memory_order_acquire) == 0; });
  }

  void serve(int member) {
    for (std::uint64_t seen = 0;; work(member, seen)) {
      wait_until([&] { return round_.load(std::memory_order_acquire) != seen; });
      seen = round_.load(std::memory_order_acquire);
      if (seen == dismissed) return;
    }
  }

  void dismiss() { round_.store(dismissed, std::memory_order_release); }

 private:
  static constexpr std::uint64_t dismissed = ~0ULL;

  struct alignas(64) Ticket {
    std::atomic<std::uint64_t> round = 0;  // In which the part is still to be done.
  };

  /// Neighbours work toward each other, so that the same parts stay in the same caches.
  void work(int member, std::uint64_t round) {
    const int parts = parts_.load(std::memory_order_relaxed);
    const int way = member % 2 == 0 ? 1 : -1;
    const int first = (member + member % 2) * parts / members_ - member % 2;
    int done = 0;
    for (int i = 0; i < parts; ++i) {
      const int part = (first + way * i + 2 * parts) % parts;
      std::uint64_t open = round;
      if (tickets_[part].round.load(std::memory_order_relaxed) != open ||
          !tickets_[part].round.compare_exchange_strong(open, 0, std::memory_order_acquire)) {
        continue;
      }
      const auto start_of = [&](int own) { return (own * size_ + parts - 1) / parts; };
      for (int index = start_of(part); index < start_of(part + 1); ++index) (*task_)(index);
      ++done;
    }
    if (done > 0) left_.fetch_sub(done, std::memory_order_release);
  }

  std::array<Ticket, most_parts> tickets_;
  const Task* task_ = nullptr;
  std::atomic<std::uint64_t> round_ = 0;
  int members_;
  int size_ = 0;
  std::atomic<int> parts_ = 0;
  std::atomic<int> left_ = 0;
};

thread_local Team* led_team = nullptr;

}  // namespace

void with_team(int threads, Task task) {
  const int members = std::min({threads, most_parts, thread_count()});
  if (members <= 1 || led_team != nullptr) return task(0);
  Team team(members);
  with_helpers(members, [&](int member) {
    if (member > 0) return team.serve(member);
    const auto dismiss = [](Team* own) {
      led_team = nullptr;
      own->dismiss();
    };
    const std::unique_ptr<Team, decltype(dismiss)> gathered(led_team = &team, dismiss);
    task(0);
  });
}

void share_out(int size, Task task, Schedule schedule) {
  if (led_team == nullptr || size <= 1) {
    for (int index = 0; index < size; ++index) task(index);
    return;
  }
  Team* team = std::exchange(led_team, nullptr);
  team->lead(size, task, schedule);
  led_team = team;
}

}  // namespace muslin
