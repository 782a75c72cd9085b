#include "progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <memory>
#include <utility>

namespace muslin::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

class Bar {
 public:
  explicit Bar(std::string label) : label_(std::move(label)) {}
  ~Bar() {
    if (on_terminal_) std::fputs(erase_line, stderr);
  }

  void show(double fraction) {
    const Clock::time_point now = Clock::now();
    if (fraction > 0 && now - last_shown_ < (on_terminal_ ? 100ms : 5s)) return;
    last_shown_ = now;
    const auto seconds = (now - start_) / 1s;
    if (on_terminal_) {
      constexpr int width = 30;
      const std::string filled(static_cast<std::size_t>(fraction * width), '#');
      fmt::print(stderr, "{}{} [{:.<{}}] {:3.0f}% {} s", erase_line, label_, filled, width,
                 100 * fraction, seconds);
    } else if (fraction > 0) {
      fmt::print(stderr, "{}: {:.0f}% after {} s\n", label_, 100 * fraction, seconds);
    }
  }

 private:
  static constexpr const char* erase_line = "\r\x1b[K";
  std::string label_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace

Progress progress_bar(const std::string& label) {
  return [bar = std::make_shared<Bar>(label)](double fraction) { bar->show(fraction); };
}

}  // namespace muslin::cli
