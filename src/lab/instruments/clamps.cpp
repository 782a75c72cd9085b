#include "lab/instruments/clamps.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"
#include "lab/instruments/specimen.hpp"

namespace muslin {
namespace {

// KES's specimens, m.
constexpr double kes_width = 0.2;
constexpr double shear_length = 0.05;
constexpr double bend_length = 0.01;

/// Nearly square, so that on the bias the threads run along the diagonals and can shear freely.
std::array<int, 2> cells_for(double length, double width) {
  constexpr double cells = 240;
  const double side = std::sqrt(length * width / cells);
  const int shorter =
      std::max(2 * static_cast<int>(std::lround(std::min(length, width) / side / 2)), 2);
  const auto parts = [&](double size) {
    return static_cast<int>(std::lround(shorter * size / std::min(length, width)));
  };
  return {parts(length), parts(width)};
}

}  // namespace

Clamps Clamps::tensile(const Fabric& fabric, const TensileSettings& settings) {
  const auto& [direction, load, width, length] = settings;
  const auto path = [](Vec3 point, double strain) {
    return Place{{(1 + strain) * point.x, 0, point.z}};
  };
  return {clamped_specimen(length, width, direction, cells_for(length, width)), fabric, path, true};
}

/// The clamp swings on the threads, which keep their length.
Clamps Clamps::shear(const Fabric& fabric, Direction direction) {
  const auto path = [](Vec3 point, double angle) {
    return Place{{point.x * std::cos(angle), 0, point.z + point.x * std::sin(angle)}};
  };
  return {clamped_specimen(shear_length, kes_width, direction, cells_for(shear_length, kes_width)),
          fabric, path, true};
}

/// The vertices lie on a circle, a cell's length apart. A tenth of the specimen's width will do.
Clamps Clamps::bend(const Fabric& fabric, Direction direction) {
  static constexpr int cells = 8;
  const auto path = [](Vec3 point, double curvature) {
    constexpr double cell = bend_length / cells;
    const double turn = curvature * point.x;
    const double chord =
        curvature == 0 ? point.x : cell * std::sin(turn / 2) / std::sin(curvature * cell / 2);
    return Place{{chord * std::cos(turn / 2), chord * std::sin(turn / 2), point.z},
                 {-std::sin(turn), std::cos(turn), 0}};
  };
  return {clamped_specimen(bend_length, 2 * bend_length, direction, {cells, 2 * cells}), fabric,
          path, false};
}

Clamps::Clamps(const PinnedMesh& specimen, const Fabric& fabric, Path path, bool stays_flat)
    : model_(specimen.mesh, fabric, {}),
      path_(std::move(path)),
      kept_{.pose = pose_of(model_.mesh)} {
  model_.gravity = {};
  for (int unknown = 0; stays_flat && unknown < count(model_.held); ++unknown) {
    model_.held[unknown] = unknown % vertex_size != 0 && unknown % vertex_size != 2;
  }
  for (const int vertex : specimen.pinned) {
    std::fill_n(model_.held.begin() + vertex_size * vertex, vertex_size, true);
  }
  plan_ = dissect(pattern_of(model_));
  for (const Triangle& triangle : model_.mesh.triangles) {
    area_ += norm(area_vector(gather(model_.mesh.positions, triangle)));
  }
}

Pose Clamps::carried(const Stage& from, double strain, bool only_clamps) const {
  Pose pose = from.pose;
  for (int vertex = 0; vertex < count(pose.positions); ++vertex) {
    if (only_clamps && !model_.held[vertex_size * vertex]) continue;
    const Place before = path_(model_.mesh.positions[vertex], from.strain);
    const Place after = path_(model_.mesh.positions[vertex], strain);
    pose.positions[vertex] += after.position - before.position;
    pose.directors[vertex] = normalized(pose.directors[vertex] + after.normal - before.normal);
  }
  return pose;
}

double Clamps::try_strain(double strain) {
  const Shell shell = model_.shell.for_step(kept_.pose, kept_.frictions, INFINITY);
  tried_ = {.strain = strain, .pose = carried(kept_, strain, false)};
  constexpr StaticSettings tight{
      .tolerance = 1e-7, .max_factorisations = 300, .first_regularisation = 0.05};
  converged_ = settle(model_, shell, plan_, tried_.pose, tight).converged && converged_;
  tried_.frictions = shell.frictions(tried_.pose);
  // At rest, the free vertices' shifts do no work to first order.
  const double nudge = 1e-7 * std::max(std::abs(strain), 1.0);
  return (shell.energy(carried(tried_, strain + nudge, true)) -
          shell.energy(carried(tried_, strain - nudge, true))) /
         (2 * nudge * area_);
}

void Clamps::keep() { kept_ = tried_; }

}  // namespace muslin
