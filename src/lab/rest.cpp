#include "lab/rest.hpp"

#include "realtime/solver.hpp"
#include "realtime/pace.hpp"

namespace muslin {
namespace {

// Times are in units of sqrt(overhang / g), in which the specimen swings by about a radian.
constexpr double frame = 0.2;
constexpr double slowing = 1;
constexpr double resting_speed = 2e-3;  // Overhangs in that time.
constexpr int still_frames = 5;
constexpr int most_frames = 2000;

}  // namespace

bool sink_to_rest(const Model& model, Surfaces surfaces, double overhang,
                  std::vector<Vec3>& positions) {
  const double unit = std::sqrt(overhang / norm(model.gravity));
  std::vector<Hold> holds;
  for (int vertex = 0; vertex < count(positions); ++vertex) {
    if (model.held[vertex_size * vertex]) holds.push_back({vertex, positions[vertex]});
  }
  surfaces.mesh.positions = positions;
  RealtimeSolver solver(model, surfaces, {.full_detail = true}, holds);
  int still = 0;
  for (int done = 0; done < most_frames && still < still_frames; ++done) {
    solver.advance({.duration = frame * unit, .holds = holds, .slowing = slowing / unit});
    double farthest = 0;
    for (int vertex = 0; vertex < count(positions); ++vertex) {
      const Vec3 position = widened(solver.positions()[vertex]);
      farthest = std::max(farthest, norm(position - positions[vertex]));
      positions[vertex] = position;
    }
    still = farthest < resting_speed * overhang * frame ? still + 1 : 0;
  }
  return still == still_frames;
}

Surfaces without_contact(const Model& model) {
  Surfaces surfaces;
  surfaces.add(model.mesh, {.gap = 1, .self_contact = false});
  return surfaces;
}

}  // namespace muslin
