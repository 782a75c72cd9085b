#include "lab/instruments/rest.hpp"

#include "solvers/realtime/stepper.hpp"

namespace muslin {
namespace {

// Times are in units of sqrt(overhang / g), in which the specimen swings by about a radian.
constexpr double frame = 0.2;
constexpr double drag_rate = 1.5;
constexpr int most_frames = 1000;
constexpr double shortest_step = 2e-5;
constexpr int still_frames = 3;

/// Folds form quickly in long steps. A drape feels stretch of a few parts in a thousand, so the
/// steps are then shortened, which stiffens the finest level.
struct Stage {
  double step = 0;           // Over the fitting one.
  double resting_speed = 0;  // Overhangs in the unit of time.
};
constexpr std::array stages{Stage{0.7, 0.03}, Stage{0.3, 0.03}, Stage{0.12, 0.015}};

bool sink(const Model& model, const Surfaces& surfaces, double overhang, Stage stage,
          std::vector<Vec3>& positions) {
  const double unit = std::sqrt(overhang / norm(model.gravity));
  std::vector<Hold> holds;
  for (int vertex = 0; vertex < count(positions); ++vertex) {
    if (model.held[vertex_size * vertex]) holds.push_back({vertex, model.mesh.positions[vertex]});
  }
  const double step =
      std::max(stage.step * fitting_step(model, Freedom::touching), shortest_step * unit);
  StepPlan plan = plan_steps(model, Freedom::touching, step);
  plan.damping_steps = 0.5;  // The syrup damps enough.
  Stepper stepper(model, surfaces, {}, plan, holds);
  stepper.load(
      {.pose = {.positions = positions}, .velocities = std::vector<Vec3>(positions.size())}, {});
  int still = 0;
  for (int done = 0; done < most_frames && still < still_frames; ++done) {
    stepper.advance({.duration = frame * unit, .holds = holds, .drag_rate = drag_rate / unit});
    double farthest = 0;
    for (int vertex = 0; vertex < count(positions); ++vertex) {
      const Vec3 position = widened(stepper.positions()[vertex]);
      farthest = std::max(farthest, norm(position - positions[vertex]));
      positions[vertex] = position;
    }
    still = farthest < stage.resting_speed * overhang * frame ? still + 1 : 0;
  }
  return still == still_frames && stepper.hierarchy().shares().bending > 0.9;
}

}  // namespace

bool sink_to_rest(const Model& model, const Surfaces& surfaces, double overhang,
                  std::vector<Vec3>& positions) {
  bool rests = false;
  for (const Stage stage : stages) rests = sink(model, surfaces, overhang, stage, positions);
  return rests;
}

Surfaces without_contact(const Model& model) {
  Surfaces surfaces;
  surfaces.add(model.mesh, {.gap = 1}, {.self_contact = false});
  return surfaces;
}

}  // namespace muslin
