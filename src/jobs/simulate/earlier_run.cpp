#include "jobs/simulate/earlier_run.hpp"
#include <fmt/core.h>
#include "formats/files/input_guard.hpp"
#include "formats/files/output.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

void move_into(const fs::path& folder, const fs::path& file) {
  std::error_code failure;
  fs::rename(file, folder / file.filename(), failure);
  if (failure) fail_to("move", file, failure.value());
}

}  // namespace

EarlierRun::EarlierRun(const Recorder& recorder, std::uint64_t inputs, Settings settings)
    : recorder_(recorder),
      inputs_(inputs),
      trusts_old_formats_(settings.must_go_on && settings.is_from_memory) {
  const fs::path path = recorder.checkpoint_path();
  if (fs::exists(path)) obstacle_ = try_to_take(path, other_inputs_);
  if (const fs::path aside = folder_for(inputs) / path.filename();
      !checkpoint && fs::exists(aside)) {
    std::uint64_t its_inputs = 0;
    is_set_aside_ = try_to_take(aside, its_inputs).empty();
  }
  if (settings.must_go_on && !checkpoint && !obstacle_.empty()) {
    throw Error(obstacle_ + "; run without --resume to start again");
  }
}

fs::path EarlierRun::folder_for(std::uint64_t inputs) const {
  return recorder_.checkpoint_path().replace_extension(".interrupted") /
         fmt::format("{:016x}", inputs);
}

std::string EarlierRun::try_to_take(const fs::path& path, std::uint64_t& its_inputs) {
  try {
    Checkpoint found = read_checkpoint(path);
    is_on_trust_ = trusts_old_formats_ && found.format < 3;
    if (is_on_trust_) found.inputs = inputs_;
    its_inputs = found.inputs;
    if (found.inputs != inputs_) {
      return path.string() +
             ": the scene, its files or the flags have changed since this checkpoint";
    }
    if (!recorder_.has_frames(found.snapshot.state.frame + 1, path.parent_path())) {
      return path.string() + ": frames that came before this checkpoint are missing";
    }
    checkpoint = std::move(found);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

void EarlierRun::make_way(const PreparedScene& scene, std::vector<std::string>& warnings) const {
  const fs::path path = recorder_.checkpoint_path();
  if (is_on_trust_) {
    warnings.push_back(path.string() +
                       ": an older Muslin began this run, so it was not checked against the scene");
  }
  if (!obstacle_.empty() && other_inputs_ == inputs_) {
    warnings.push_back(obstacle_ + ", so they are made again");
  } else if (!obstacle_.empty()) {
    const fs::path folder = folder_for(other_inputs_);
    make_folder(folder);
    move_into(folder, path);
    const auto move_frames = [&](const PreparedScene::Object& object) {
      for (const fs::path& file : recorder_.files_with_frames(object.source)) {
        if (!InputGuard::is_input(file)) move_into(folder, file);
      }
    };
    std::ranges::for_each(scene.cloths, move_frames);
    std::ranges::for_each(scene.colliders, move_frames);
    warnings.push_back(fmt::format("{}; that run is kept in {} until it is run again or deleted",
                                   obstacle_, folder.string()));
  }
  if (!is_set_aside_) return;
  const fs::path folder = folder_for(inputs_);
  const fs::path home = fs::absolute(path).parent_path();
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (file.filename() != path.filename()) move_into(home, file);
  }
  move_into(home, folder / path.filename());
  std::error_code ignored;
  fs::remove(folder, ignored);
  fs::remove(folder.parent_path(), ignored);  // If it is empty.
}

}  // namespace muslin
