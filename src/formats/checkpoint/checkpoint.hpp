#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "simulation/inspection/inspection.hpp"
#include "simulation/simulator.hpp"

namespace muslin {

/// A run as it is stored: beside the frames of simulate(), or by a program.
struct Checkpoint {
  std::uint64_t inputs = 0;  ///< A fingerprint of all that the run depends on.
  SimulatorSnapshot snapshot;
  Controls
      controls;  ///< Of the next frame. Their holds are not stored, and of the air only its wind.
  std::vector<std::vector<GasState>> gas;  ///< By frame and chamber.
  std::vector<Inspection> inspections;  ///< By frame. Only simulate() has them, from format 3 on.
  bool welds_layers = false;            ///< As every run of format 1 did: see Welding::all.
  std::int32_t format = 0;              ///< That it was read from.
  std::vector<std::vector<RigidState>> rigids;  ///< By frame, if simulate() has any.
  std::uint64_t edits = 0;  ///< A fingerprint of the scene, if a program has changed it.
};

std::string checkpoint_bytes(const Checkpoint& checkpoint);

/// Of any format so far. Throws Error if the bytes are damaged.
Checkpoint parse_checkpoint(std::string_view bytes);

Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace muslin
