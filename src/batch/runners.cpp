#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include "batch/job.hpp"
#include "batch/process.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/output.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 1> scripts{{
#include "cluster.inc"
}};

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

void run_here(const Errand& errand) {
  const int threads_each = std::max(1, thread_count() / std::max(1, count(errand.jobs)));
  parallel_for(count(errand.jobs), 1, [&](int i) {
    const Job& job = *errand.jobs[i];
    make_folder(errand.scratch_of(job));
    std::vector<std::string> words{errand.program};
    for (const std::string& word : job.words) {
      if (word == "--") words.push_back(fmt::format("--threads={}", threads_each));
      words.push_back(replace_all(word, Job::output_mark, errand.scratch_of(job).string()));
    }
    Process process(words, errand.folder, Process::Messages::hidden);
    const std::string printed = process.next_line().value_or("");
    errand.finish(i, {process.wait(), printed});
  });
}

void run_on_cluster(const Errand& errand, const std::string& scheduler, const std::string& python) {
  using nlohmann::json;
  check_version(python);
  json plan{{"scheduler", scheduler},    {"program", errand.program}, {"folder", errand.folder},
            {"version", MUSLIN_VERSION}, {"mark", Job::output_mark},  {"jobs", json::array()}};
  for (const Job* job : errand.jobs) {
    plan["jobs"].push_back(
        {{"words", job->words}, {"inputs", job->inputs}, {"output", errand.scratch_of(*job)}});
  }
  const std::filesystem::path file = errand.store / "plan.json";
  write_bytes(file, plan.dump(-1, ' ', false, json::error_handler_t::replace));
  Process process({python, "-P", "-c", std::string(scripts[0].second), file}, ".",
                  Process::Messages::shown);
  while (const std::optional<std::string> line = process.next_line()) {
    const json report = json::parse(*line, nullptr, false);
    if (report.contains("error")) throw Error(report["error"].get<std::string>());
    if (report.contains("job")) errand.finish(report["job"], {report["status"], report["printed"]});
  }
  std::filesystem::remove(file);
  if (process.wait() != 0) {
    throw std::runtime_error("the link to the cluster broke; the finished jobs are kept");
  }
}

}  // namespace muslin
