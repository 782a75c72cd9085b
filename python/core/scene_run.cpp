#include "muslin/scene_run.hpp"

#include "base/math.hpp"
#include "module.hpp"
#include "muslin/encoding.hpp"
#include "muslin/files.hpp"

namespace muslin::python {
namespace {

struct State {
  std::shared_ptr<const SceneRun::Snapshot> snapshot;
};

using Class = py::class_<SceneRun>;
using Unlocked = py::call_guard<py::gil_scoped_release>;
using Numbers = const Array<double>&;

py::bytes bytes_of(const State& state) { return SceneRun::to_bytes(*state.snapshot); }
State state_from(const py::bytes& bytes) { return {SceneRun::from_bytes(std::string(bytes))}; }

Vec3 as_vector(Numbers array) {
  if (array.size() != 3) throw Error("a vector needs x, y and z");
  return as_points(array)[0];
}

std::span<const int> as_indices(const Array<int>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

std::tuple<int, int, double, double> figures_of(SceneRun& run) {
  const auto [crossings, stray_crossings, strain, mean_strain] = run.inspect();
  return {crossings, stray_crossings, strain, mean_strain};
}

void add_readings(Class& runs) {
  for (const auto& [name, read] : {std::pair("velocities", &SceneRun::velocities),
                                   {"collider_positions", &SceneRun::collider_positions},
                                   {"contact_forces", &SceneRun::contact_forces},
                                   {"pin_forces", &SceneRun::pin_forces}}) {
    runs.def(name, [own = read](const SceneRun& run, int index) {
      return as_array<double>((run.*own)(index));
    });
  }
  runs.def("inspect", &figures_of, Unlocked())
      .def("frame", &SceneRun::frame)
      .def("fps", &SceneRun::fps)
      .def("cloths", &SceneRun::cloths)
      .def("colliders", &SceneRun::colliders)
      .def("warnings", &SceneRun::warnings)
      .def("positions",
           [](const SceneRun& run, int cloth) { return as_array<double>(run.positions(cloth)); })
      .def("triangles",
           [](const SceneRun& run, int cloth) { return as_array<int>(run.triangles(cloth)); })
      .def("body",
           [](const SceneRun& run, int collider) {
             const auto [position, rotation, velocity, spin] = run.body(collider);
             return as_array<double>(std::vector{position, rotation, velocity, spin});
           })
      .def("force_on_collider",
           [](const SceneRun& run, int collider) {
             return as_array<double>(std::vector{run.force_on_collider(collider)});
           })
      .def("torque_on_collider", [](const SceneRun& run, int collider, Numbers about) {
        return as_array<double>(std::vector{run.torque_on_collider(collider, as_vector(about))});
      });
}

void add_controls(Class& runs) {
  for (const auto& [name, set] : {std::pair("deform_collider", &SceneRun::deform_collider),
                                  {"set_positions", &SceneRun::set_positions},
                                  {"set_velocities", &SceneRun::set_velocities}}) {
    runs.def(name, [own = set](SceneRun& run, int index, Numbers values) {
      (run.*own)(index, as_points(values));
    });
  }
  runs.def("attach",
           [](SceneRun& run, int cloth, const Array<int>& vertices, std::optional<int> collider,
              std::optional<double> stiffness) {
             run.attach(cloth, as_indices(vertices), collider, stiffness);
           })
      .def("release", [](SceneRun& run, int cloth,
                         const Array<int>& vertices) { run.release(cloth, as_indices(vertices)); })
      .def("move_pins",
           [](SceneRun& run, int cloth, const Array<int>& vertices, Numbers positions) {
             run.move_pins(cloth, as_indices(vertices), as_points(positions));
           })
      .def("move_collider",
           [](SceneRun& run, int collider, Numbers shift, Numbers turn) {
             run.move_collider(collider, as_vector(shift), as_vector(turn));
           })
      .def("set_body",
           [](SceneRun& run, int collider, Numbers position, Numbers rotation, Numbers velocity,
              Numbers spin) {
             run.set_body(collider, {as_vector(position), as_vector(rotation), as_vector(velocity),
                                     as_vector(spin)});
           })
      .def("set_wind", [](SceneRun& run, Numbers wind) { run.set_wind(as_vector(wind)); })
      .def("set_fabric",
           [](SceneRun& run, int cloth, const std::filesystem::path& fabric) {
             run.set_fabric(cloth, read_fabric(fabric));
           })
      .def("set_friction", &SceneRun::set_friction)
      .def("set_threads", &SceneRun::set_threads);
}

/// A row has four joints, their weights, the greatest distance and the backstop.
void set_skin(SceneRun& run, int cloth, Numbers table) {
  const auto rows = table.unchecked<2>();
  std::vector<SkinVertex> skin(rows.shape(0));
  for (int vertex = 0; vertex < count(skin); ++vertex) {
    for (int i = 0; i < 4; ++i) {
      skin[vertex].joints[i] = static_cast<int>(rows(vertex, i));
      skin[vertex].weights[i] = rows(vertex, 4 + i);
    }
    skin[vertex].max_distance = rows(vertex, 8);
    skin[vertex].backstop = rows(vertex, 9);
  }
  run.set_skin(cloth, skin);
}

void add_character(Class& runs) {
  runs.def("move_character",
           [](SceneRun& run, Numbers shift, Numbers turn, double felt) {
             run.move_character(as_vector(shift), as_vector(turn), felt);
           })
      .def("teleport", [](SceneRun& run, Numbers shift,
                          Numbers turn) { run.teleport(as_vector(shift), as_vector(turn)); })
      .def("reset", &SceneRun::reset)
      .def("set_skin", &set_skin)
      .def("move_joints", [](SceneRun& run, Numbers matrices) {
        run.move_joints(
            {reinterpret_cast<const Joint*>(matrices.data()), matrices.nbytes() / sizeof(Joint)});
      });
}

}  // namespace

void add_scene_run(py::module_& module) {
  py::class_<State>(module, "State", "All that changes in a Simulation. It can be pickled.")
      .def(py::init(&state_from))
      .def("__bytes__", bytes_of)
      .def(py::pickle(&bytes_of, &state_from));

  Class runs(module, "SceneRun");
  runs.def(py::init([](const std::filesystem::path& scene, std::optional<bool> realtime,
                       std::uint64_t seed, const std::optional<std::string>& encoding) {
        const StatedEncoding stated(encoding);
        const py::gil_scoped_release release;
        return SceneRun(scene,
                        realtime ? std::optional(*realtime ? Solver::realtime : Solver::accurate)
                                 : std::nullopt,
                        seed);
      }))
      .def("step", &SceneRun::step, Unlocked())
      .def_static(
          "step_all", [](const std::vector<SceneRun*>& all) { return SceneRun::step_all(all); },
          Unlocked())
      .def("save", [](const SceneRun& run) { return State{run.save()}; })
      .def(
          "restore", [](SceneRun& run, const State& state) { run.restore(*state.snapshot); },
          Unlocked());
  add_readings(runs);
  add_controls(runs);
  add_character(runs);
}

}  // namespace muslin::python
