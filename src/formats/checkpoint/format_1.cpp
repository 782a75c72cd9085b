#include "formats/checkpoint/format_1.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "formats/checkpoint/fields.hpp"

namespace muslin {

Checkpoint migrate_format_1(std::string_view fields) {
  const auto read = [&](auto&&... values) { (deserialise(fields, values), ...); };
  // Four points, a count and two triangles; then weights, a normal, four numbers and a slip.
  using StoredContact = std::pair<std::array<std::int32_t, 7>, std::array<double, 14>>;

  Checkpoint checkpoint;
  State& state = checkpoint.snapshot.state;
  std::vector<double> frictions;
  read(checkpoint.inputs, state.frame, state.pose, state.velocities);
  // Earlier positions and velocities, and the last step: the accurate solver's history.
  const std::string_view memory = fields;
  read(std::vector<Vec3>(), std::vector<Vec3>(), 0.0);
  checkpoint.snapshot.solver_memory = memory.substr(0, memory.size() - fields.size());
  // Halvings, regularisation, contacts, and whether cloth may be tangled. A step finds them anew.
  read(0, 0.0, std::vector<StoredContact>(), false);
  read(frictions, state.gas, state.rips, state.tears, checkpoint.snapshot.diagnostics,
       checkpoint.gas);

  // The realtime solver's carrier had its vertices after the cloth's, but no directors.
  state.pose.positions.resize(state.pose.directors.size());
  state.velocities.resize(state.pose.directors.size());

  // The accurate solver had nine numbers for each triangle.
  const std::string numbers = to_bytes(frictions);
  std::string_view left = std::string_view(numbers).substr(sizeof(std::uint32_t));
  state.frictions.resize(frictions.size() / 9);
  for (YarnFriction& friction : state.frictions) deserialise(left, friction);
  return checkpoint;
}

}  // namespace muslin
