#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include "base/math.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "embedded/cluster.hpp"
#include "formats/files/output.hpp"
#include "jobs/batch/job.hpp"
#include "jobs/batch/process.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

void check_version(const std::string& python) {
  constexpr std::pair oldest{3, 11};  // It has the flag -P.
  Process process({python, "--version"}, ".", Process::Messages::hidden);
  const std::string said = process.next_line().value_or("");
  process.wait();
  std::pair version{0, 0};
  std::sscanf(said.c_str(), "Python %4d.%4d", &version.first, &version.second);
  if (version >= oldest) return;
  throw Error(fmt::format("--python: '{}' is {}, but Python {}.{} or later is needed", python,
                          version.first == 0 ? "too old or no Python" : said + ", which is too old",
                          oldest.first, oldest.second));
}

}  // namespace

void run_here(const JobQueue& queue) {
  const int threads_each = std::max(1, thread_count() / std::max(1, count(queue.jobs)));
  parallel_for(count(queue.jobs), 1, [&](int i) {
    const Job& job = *queue.jobs[i];
    make_folder(queue.scratch_of(job));
    std::vector<std::string> words{queue.program};
    for (const std::string& word : job.words) {
      if (word == "--") words.push_back(fmt::format("--threads={}", threads_each));
      words.push_back(replace_all(word, Job::output_mark, queue.scratch_of(job).string()));
    }
    Process process(words, queue.folder, Process::Messages::hidden);
    const std::string printed = process.next_line().value_or("");
    queue.finish(i, {process.wait(), printed});
  });
}

void run_on_cluster(const JobQueue& queue, const std::string& scheduler,
                    const std::string& python) {
  using nlohmann::json;
  check_version(python);
  json plan{{"scheduler", scheduler},    {"program", queue.program}, {"folder", queue.folder},
            {"version", MUSLIN_VERSION}, {"mark", Job::output_mark}, {"jobs", json::array()}};
  for (const Job* job : queue.jobs) {
    plan["jobs"].push_back(
        {{"words", job->words}, {"inputs", job->inputs}, {"output", queue.scratch_of(*job)}});
  }
  const std::filesystem::path file = queue.store / "plan.json";
  write_bytes(file, plan.dump(-1, ' ', false, json::error_handler_t::replace));
  Process process({python, "-P", "-c", std::string(embedded::cluster[0].text), file}, ".",
                  Process::Messages::shown);
  while (const std::optional<std::string> line = process.next_line()) {
    const json report = json::parse(*line, nullptr, false);
    if (report.contains("error")) throw Error(report["error"].get<std::string>());
    if (report.contains("job")) queue.finish(report["job"], {report["status"], report["printed"]});
  }
  std::filesystem::remove(file);
  if (process.wait() != 0) {
    throw std::runtime_error("the link to the cluster broke; the finished jobs are kept");
  }
}

}  // namespace muslin
