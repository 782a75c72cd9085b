#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/mesh/animation_file.hpp"
#include "model/air.hpp"
#include "model/state.hpp"
#include "solvers/interface/cloth_solver.hpp"

namespace muslin {

/// What a scene file says, with every file that it names read. Positions are in metres.
struct Scene {
  struct Object {
    AnimatedMesh source;          ///< As it will be written.
    std::vector<Vec3> positions;  ///< Of the source's vertices, where the scene puts them.
    WeldedMesh welded;            ///< There too.
  };

  struct ClothPin {
    Pin pin;  ///< With vertices of the welded mesh, and no attachments yet.
    std::optional<int> collider;
  };

  struct Cloth : Object {
    Cut cut;
    std::vector<ClothPin> pins;
    Vec3 velocity;
    std::optional<double> gap;  ///< In place of that of each fabric.
    bool self_contact = true;
    std::vector<Chamber> chambers;  ///< Of the welded mesh, with their gas and their triangles.
    std::vector<std::vector<int>> cuts;  ///< Through its vertices.
  };

  struct Collider : Object {
    std::function<std::vector<Vec3>(double time)> positions_at;  ///< Of the source's vertices.
    double friction = 0;
    Shape shape = Shape::mesh;
    bool deforms = false;
    bool moves = false;  ///< Or deforms.
  };

  Solver solver = Solver::accurate;
  RealtimeSettings realtime;
  Welding welding = Welding::seams;
  int last_frame = 0;
  double fps = 0;
  Vec3 gravity{0, -standard_gravity, 0};
  Air air;
  std::vector<Cloth> cloths;
  std::vector<Collider> colliders;
  std::vector<std::filesystem::path> files;  ///< That it was read from, but for caches.
  std::vector<std::string> warnings;
};

Scene read_scene(const std::filesystem::path& path, Welding welding = Welding::seams);

/// One cloth that floats at rest.
Scene scene_of_mesh(const std::filesystem::path& path, const std::string& units);

/// Joins the cloths into one model and untangles the start. Adds to the scene's warnings. Throws
/// Error if the solver could not hold that much cloth on this machine.
Model build_model(Scene& scene, Solver solver);

inline SolverSettings solver_settings(const Scene& scene, Solver solver) {
  return {.solver = solver, .frame_time = 1 / scene.fps, .realtime = scene.realtime};
}

/// With the scene's cuts.
State first_state(const Scene& scene, const Model& model);

}  // namespace muslin
