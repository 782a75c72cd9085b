#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "model/state.hpp"
#include "model/tearing/tear_loads.hpp"

namespace muslin {

/// What one tear or cut has changed, for a solver to bring its private state up to date.
struct Split {
  /// Gives each new vertex the value of the one that it was split from.
  void extend(std::vector<Vec3>& values) const;

  /// The same for positions, which also draw back from the tear.
  void extend_and_part(std::vector<Vec3>& positions) const;

  std::vector<int> parents;                ///< By new vertex.
  std::map<int, Vec3> shifts;              ///< By vertex on a lip, m.
  std::vector<Triangle> triangles_before;  ///< Of the surfaces.
};

/// A model as a state's rips have left it. It changes between steps, and whatever was made of it
/// must then be made anew.
class TornModel {
 public:
  /// Keeps a reference to the model as it was whole.
  TornModel(const Model& whole, const Rips& rips);

  [[nodiscard]] const Model& now() const { return torn_ ? *torn_ : whole_; }
  [[nodiscard]] bool can_tear() const { return can_tear_; }

  /// Tears what is overloaded, for the next frame to show. The loads are those of the state's pose.
  std::optional<Split> tear(const TearLoads& loads, State& state);

  /// Cuts along edges through those vertices, for the state's frame to show.
  std::optional<Split> cut(std::span<const int> vertices, State& state);

 private:
  void follow(const Rips& rips);
  std::optional<Split> split(State& state);

  const Model& whole_;
  std::optional<Model> torn_;
  bool can_tear_;
};

}  // namespace muslin
