#include "jobs/batch/process.hpp"
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <utility>

namespace muslin {

Process::Process(std::vector<std::string> words, const std::filesystem::path& folder,
                 Messages messages) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("start", words[0]);
  output_.reset(fdopen(ends[0], "r"));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (messages == Messages::hidden) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  const int failure =
      posix_spawnp(&id_, words[0].c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  errno = failure;
  if (failure != 0) fail_to("start", words[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGTERM);
  wait();
}

std::optional<std::string> Process::next_line() {
  std::string line;
  for (int c = 0; (c = getc_unlocked(output_.get())) != '\n';) {
    if (c != EOF) {
      line += static_cast<char>(c);
    } else if (std::feof(output_.get()) != 0 || errno != EINTR) {
      return std::nullopt;
    }
  }
  return line;
}

int Process::wait() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

}  // namespace muslin
