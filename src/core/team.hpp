#pragma once

#include <algorithm>

namespace muslin {

// Loops of a few microseconds, hundreds to a frame, are too short for a task scheduler. While a
// team is gathered, idle threads wait for them instead. Nothing here allocates.

/// Borrows a function object.
class Job {
 public:
  template <typename Body>
  Job(const Body& body)
      : body_(&body),
        call_([](const void* own, int index) { (*static_cast<const Body*>(own))(index); }) {}

  void operator()(int index) const { call_(body_, index); }

 private:
  const void* body_;
  void (*call_)(const void* body, int index);
};

/// Calls job(0), with up to that many threads to serve its share_out()s. It needs none of them.
void with_team(int threads, Job job);

enum class Split {
  as_they_come,
  evenly,  ///< One part for each thread, which costs less where the calls are short and alike.
};

/// Calls job(i) for each i below `size`; a thread tends to get the same ones each time. Outside a
/// team, or inside another such loop, the caller does all. The job must not throw.
void share_out(int size, Job job, Split split = Split::as_they_come);

/// Calls body(first, end) for runs of that length.
void share_out_runs(int size, int length, const auto& body, Split split = Split::as_they_come) {
  share_out((size + length - 1) / length,
            [&](int run) { body(run * length, std::min(size, (run + 1) * length)); }, split);
}

}  // namespace muslin
