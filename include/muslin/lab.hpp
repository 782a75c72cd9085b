#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "muslin/drape.hpp"
#include "muslin/fabric.hpp"
#include "muslin/mesh.hpp"
#include "muslin/progress.hpp"
#include "muslin/solver.hpp"

namespace muslin {

struct DrapeTestSettings {
  Rig rig;
  int drops = 8;
  std::optional<double> resolution;  ///< The mesh's spacing, m; 5 mm on the default rig.
  std::uint64_t seed = 0;
  Solver solver = Solver::accurate;
  Progress progress;
};

struct DrapeTest {
  std::vector<Drape> drops;
  Mesh mesh;  ///< Of the first drop. The disc lies at height 0.
  double resolution = 0;
  bool converged = false;
  std::vector<std::string> warnings;
};

/// Drops a specimen, clamped on the disc, several times, each from its own small disturbance.
DrapeTest drape_test(const Fabric& fabric, const DrapeTestSettings& settings = {});

enum class Direction { warp, weft, bias };

struct CantileverSettings {
  double length = 0;  ///< Of the overhang, m.
  Direction direction = Direction::warp;
  std::optional<double> resolution;  ///< The mesh's spacing, m; a 25th of the length by default.
  Solver solver = Solver::accurate;
};

struct CantileverTest {
  double drop = 0;   ///< Of the tip, m; positive downward.
  double reach = 0;  ///< Of the tip from the clamp, m.
  double resolution = 0;
  bool converged = false;
  std::vector<std::string> warnings;
};

/// Lets a strip droop from a level clamp under its own weight.
CantileverTest cantilever_test(const Fabric& fabric, const CantileverSettings& settings);

}  // namespace muslin
