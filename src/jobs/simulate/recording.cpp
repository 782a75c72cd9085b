#include "jobs/simulate/recording.hpp"

#include <algorithm>
#include <vector>

namespace muslin {
namespace {

// A checkpoint can cost more than a realtime frame.
constexpr auto checkpoint_interval = std::chrono::milliseconds(500);

/// With the volumes that the frame's meshes have.
std::vector<GasState> gas_of(const Model& model, const State& state) {
  std::vector<GasState> gas = state.gas;
  for (int i = 0; i < count(gas); ++i) {
    gas[i].volume = std::max(model.chambers[i].enclosure.volume(state.pose.positions), 0.0);
  }
  return gas;
}

}  // namespace

Recording::Recording(Simulator& simulator, OutputMeshes& outputs, Recorder& recorder,
                     Checkpoint& run)
    : simulator_(simulator), outputs_(outputs), recorder_(recorder), run_(run) {
  follow_rips();
}

void Recording::add_frame(const std::function<void()>& tell) {
  const State& state = simulator_.state();
  follow_rips();
  recorder_.add(outputs_.positions(state));
  if (!state.gas.empty()) run_.gas.push_back(gas_of(simulator_.model(), state));
  if (Clock::now() >= last_saved_ + checkpoint_interval) save();
  try {
    tell();
  } catch (...) {
    save();
    recorder_.publish();
    throw;
  }
}

void Recording::follow_rips() {
  if (!outputs_.follow(simulator_.state().rips)) return;
  for (int cloth = 0; cloth < simulator_.model().surfaces.cloths; ++cloth) {
    recorder_.set_rips(cloth, outputs_.rips_of(cloth));
  }
}

void Recording::save() {
  run_.snapshot = simulator_.save();
  write_bytes(recorder_.checkpoint_path(), checkpoint_bytes(run_));
  last_saved_ = Clock::now();
}

}  // namespace muslin
