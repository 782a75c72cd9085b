#include "lab/instruments/relaxation.hpp"

#include "base/floats.hpp"
#include "simulation/simulator.hpp"
#include "solvers/realtime/step_plan.hpp"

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

bool relax(const Model& model, double overhang, Stage stage, std::vector<Vec3>& positions) {
  const double unit = std::sqrt(overhang / norm(model.gravity));
  const double step =
      std::max(stage.step * fitting_step(model, Freedom::touching), shortest_step * unit);
  State start = initial_state(model);
  start.pose.positions = positions;
  // The drag calms the cloth, so stiffness-proportional damping need only keep the steps stable.
  Simulator simulator(model,
                      {.solver = Solver::realtime,
                       .frame_time = frame * unit,
                       .realtime = {.step = step, .full_detail = true},
                       .relaxation = {{.drag_rate = drag_rate / unit, .damping_steps = 0.5}}},
                      {.state = std::move(start)});
  const Controls vacuum{.air = {.density = 0}};
  std::vector<Float3> reached(positions.size());
  int still = 0;
  for (int done = 0; done < most_frames && still < still_frames; ++done) {
    simulator.advance(vacuum);
    simulator.copy_positions(reached);
    double farthest = 0;
    for (int vertex = 0; vertex < count(positions); ++vertex) {
      const Vec3 position = widened(reached[vertex]);
      farthest = std::max(farthest, norm(position - positions[vertex]));
      positions[vertex] = position;
    }
    still = farthest < stage.resting_speed * overhang * frame ? still + 1 : 0;
  }
  return still == still_frames && simulator.solver().warnings().empty();
}

}  // namespace

bool relax_to_rest(const StaticModel& specimen, const Surfaces& surfaces, double overhang,
                   std::vector<Vec3>& positions) {
  Model model(specimen.mesh, specimen.cut);
  model.surfaces = surfaces;
  std::vector<int>& pinned = model.pins.emplace_back().vertices;
  for (int vertex = 0; vertex < model.vertices(); ++vertex) {
    if (specimen.held[vertex_size * vertex]) pinned.push_back(vertex);
  }
  bool rests = false;
  for (const Stage stage : stages) rests = relax(model, overhang, stage, positions);
  return rests;
}

Surfaces without_contact(const Model& model) {
  Surfaces surfaces;
  surfaces.add(model.mesh, {.gap = 1}, {.self_contact = false});
  return surfaces;
}

}  // namespace muslin
