// The vertices' passes of bending.
#include "solvers/realtime/shell/bending.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/shell/directors.cpp"
#include <hwy/foreach_target.h>

#include "base/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

struct VertexFrame {
  HWY_INLINE VertexFrame(int first, std::span<const Float3> points, const Directors& directors)
      : normal(normalized(load_run(&directors.normals[first]))) {
    const Vectors neighbour = by_lane(
        load_rows([&](int i) -> const Float3& { return points[directors.neighbours[first + i]]; }));
    across = normalized(cross(normal, neighbour - load_run(&points[first])));
    along = cross(across, normal);
  }

  [[nodiscard]] HWY_INLINE Vectors to_space(const Vectors& a) const {
    return a.x * along + a.y * across + a.z * normal;
  }
  [[nodiscard]] HWY_INLINE Vectors from_space(const Vectors& a) const {
    return {dot(a, along), dot(a, across), dot(a, normal)};
  }

  Vectors normal;
  Vectors across;
  Vectors along;
};

/// The cloth bends alike if a director turns right round, so it is kept on its normal's side.
HWY_INLINE Vectors upright(Vectors lean) {
  lean.z = hn::Max(lean.z, all(0.05F));
  return normalized(lean);
}

HWY_FLATTEN void carry_run(Run run, std::span<const Float3> points, Directors& directors) {
  for (int first = run.first; first < run.end; first += width) {
    store_run(VertexFrame(first, points, directors).to_space(load_run(&directors.leans[first])),
              &directors.values[first]);
  }
}

HWY_FLATTEN void lean_run(Run run, std::span<const Float3> points, Directors& directors) {
  for (int first = run.first; first < run.end; first += width) {
    const VertexFrame frame(first, points, directors);
    store_run(upright(frame.from_space(load_run(&directors.values[first]))),
              &directors.leans[first]);
  }
}

HWY_FLATTEN void relax_run(Run run, std::span<const Float3> points, Directors& directors) {
  for (int first = run.first; first < run.end; first += width) {
    const VertexFrame frame(first, points, directors);
    const Vectors director = load_run(&directors.values[first]);
    const Vectors torque = cross(director, load_run(&directors.torques[first]));
    const Floats mobility = hn::LoadU(Tag(), &directors.mobilities[first]);
    const Vectors turn = frame.from_space(mobility * cross(director, torque));
    store_run(upright(load_run(&directors.leans[first]) + turn), &directors.leans[first]);

    // In a closed fold the areas cancel, and the least motion would spin the normal.
    const Floats least = all(0.3F) * hn::LoadU(Tag(), &directors.areas[first]);
    const Vectors sum = load_run(&directors.normals[first]);
    store_run(all(1) / hn::Max(dot(sum, sum), least * least + all(1e-36F)) * cross(torque, sum),
              &directors.torques[first]);
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(carry_run);
HWY_EXPORT(lean_run);
HWY_EXPORT(relax_run);

Directors::Directors(int particles)
    : neighbours(particles + batch_size),
      areas(neighbours.size()),
      mobilities(neighbours.size()),
      leans(neighbours.size()),
      normals(neighbours.size()),
      values(neighbours.size()),
      torques(neighbours.size()) {}

void carry_directors(Run run, std::span<const Float3> points, Directors& directors) {
  HWY_DYNAMIC_DISPATCH(carry_run)(run, points, directors);
}

void take_leans(Run run, std::span<const Float3> points, Directors& directors) {
  HWY_DYNAMIC_DISPATCH(lean_run)(run, points, directors);
}

void relax_directors(Run run, std::span<const Float3> points, Directors& directors) {
  HWY_DYNAMIC_DISPATCH(relax_run)(run, points, directors);
}

}  // namespace muslin
#endif
