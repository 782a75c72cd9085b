#include "base/limits.hpp"
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <fstream>
#include <string>
#include "base/text.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

std::string amount_text(double amount) {
  return amount >= 1e6 && amount < 1e12 ? fmt::format("{:.9g} million", amount / 1e6)
                                        : fmt::format("{:g}", amount);
}

}  // namespace

void check_limit(double amount, const Limit& limit) {
  if (amount <= limit.most) return;
  throw Error(fmt::format("{} {} are over the limit of {}", amount_text(amount), limit.things,
                          amount_text(limit.most)));
}

void check_nesting(std::string_view text) {
  int brackets = 0;
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\'') {
      at = string_end(text, at);
    } else if (c == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (c == '[' || c == '{') {
      check_limit(++brackets, limits::nesting);
    } else if (c == ']' || c == '}') {
      --brackets;
    } else if (c == '.') {
      check_limit(++dots, limits::nesting);
    } else if (c == ',' || c == '=' || c == '\n') {
      dots = 0;
    }
  }
}

double available_memory() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  if (double container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) {
    bytes = std::min(bytes, container);
  }
  return 0.9 * bytes;
}

}  // namespace muslin
