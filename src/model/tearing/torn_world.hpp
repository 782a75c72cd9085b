#pragma once

#include <optional>

#include "model/tearing/tear_loads.hpp"
#include "model/world.hpp"

namespace muslin {

/// A world as a state's rips have left it. It changes between steps, and whatever was made of it
/// must then be made anew.
class TornWorld {
 public:
  /// Keeps a reference to the world as it was whole.
  TornWorld(const World& whole, const Rips& rips);

  [[nodiscard]] const World& now() const { return torn_ ? *torn_ : whole_; }
  [[nodiscard]] bool can_tear() const { return can_tear_; }

  /// Tears what is overloaded, for the next frame to show. Returns
  /// whether anything tore. The loads are those of the state's pose.
  bool tear(const TearLoads& loads, State& state);

  /// Cuts along edges through those vertices, for that frame to show. Returns whether it opened.
  bool cut(std::span<const int> vertices, int frame, State& state);

 private:
  void follow(const Rips& rips);
  bool take_on(State& state);

  const World& whole_;
  std::optional<World> torn_;
  bool can_tear_;
};

}  // namespace muslin
