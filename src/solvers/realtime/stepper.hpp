#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/state.hpp"
#include "muslin/solver.hpp"
#include "solvers/interface/frame_report.hpp"
#include "solvers/realtime/drive.hpp"
#include "solvers/realtime/gas_pressure.hpp"
#include "solvers/realtime/hierarchy/hierarchy.hpp"
#include "solvers/realtime/memory.hpp"

namespace muslin {

class Contacts;

/// Moves cloth by short explicit steps. Vertices are numbered as in the model.
class Stepper {
 public:
  /// The cloth starts still, where the surfaces have it. Keeps a reference to the model. The plan
  /// stands in for the settings' step, and the holds are the likely ones.
  Stepper(const Model& model, const RealtimeSettings& settings, StepPlan plan,
          std::span<const Hold> holds);
  ~Stepper();

  /// Takes the cloth's motion from a state and its own memory, and the colliders' points at that
  /// time.
  void load(const State& state, const RealtimeMemory& memory, std::span<const Vec3> colliders);

  /// Sets the positions, the velocities and the gas.
  void update(State& state) const;

  [[nodiscard]] RealtimeMemory memory() const;

  /// Makes the hierarchy now, rather than in the first frame with these holds.
  void prepare(std::span<const Hold> holds);

  FrameReport advance(const Drive& drive);

  [[nodiscard]] std::span<const Float3> positions() const { return published_; }

  /// That it can keep busy.
  [[nodiscard]] int threads() const { return 1 + particles_.cloth / Block::usual_size; }

  [[nodiscard]] const Model& model() const { return model_; }

  /// Its places are counted from the origin.
  [[nodiscard]] const Hierarchy& hierarchy() const { return *hierarchy_; }
  [[nodiscard]] Vec3 origin() const { return origin_; }

 private:
  struct Grip {
    int particle = 0;
    Float3 target;
    float stiffness = 0;
  };

  [[nodiscard]] Surfaces reordered(Surfaces surfaces) const;
  bool make_hierarchy(std::span<const Hold> holds);
  void begin(const Drive& drive);
  void prime_dampers();
  void take_step(const Drive& drive, int done, int steps);
  void pull_to_targets(float time_left, float step);
  FrameReport finish();

  const Model& model_;
  RealtimeSettings settings_;
  StepPlan plan_;
  bool bounds_matter_;         // At the end of a drive too, to judge the strains by.
  Vec3 origin_;                // Near the cloth, so that floats keep their digits.
  std::vector<int> vertices_;  // By particle.
  std::vector<int> particles_of_;

  Particles particles_;
  GasPressure gas_;
  std::vector<Float3> last_positions_;  // When the slow forces were last found.
  std::vector<Float3> last_velocities_;
  float last_step_ = 0;
  std::vector<Vec3> colliders_from_;
  std::vector<Vec3> colliders_to_;
  std::vector<Grip> grips_;
  std::vector<int> pinned_;  // Vertices, for which the hierarchy was made.
  std::optional<Hierarchy> hierarchy_;
  std::unique_ptr<Contacts> contacts_;
  std::vector<Float3> published_;
};

}  // namespace muslin
