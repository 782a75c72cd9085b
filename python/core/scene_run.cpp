#include "muslin/scene_run.hpp"
#include "module.hpp"
#include "muslin/encoding.hpp"

namespace muslin::python {
namespace {

struct State {
  std::shared_ptr<const SceneRun::Snapshot> snapshot;
};

py::bytes bytes_of(const State& state) { return SceneRun::to_bytes(*state.snapshot); }

State state_from(const py::bytes& bytes) { return {SceneRun::from_bytes(std::string(bytes))}; }

std::tuple<int, int, double, double> figures_of(SceneRun& run) {
  const auto [crossings, stray_crossings, strain, mean_strain] = run.inspect();
  return {crossings, stray_crossings, strain, mean_strain};
}

}  // namespace

void add_scene_run(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::class_<State>(module, "State", "All that changes in a Simulation. It can be pickled.")
      .def(py::init(&state_from))
      .def("__bytes__", bytes_of)
      .def(py::pickle(&bytes_of, &state_from));
  py::class_<SceneRun>(module, "SceneRun")
      .def(py::init([](const std::filesystem::path& scene, std::optional<bool> realtime,
                       std::uint64_t seed, const std::optional<std::string>& encoding) {
        const StatedEncoding stated(encoding);
        const py::gil_scoped_release release;
        return SceneRun(scene,
                        realtime ? std::optional(*realtime ? Solver::realtime : Solver::accurate)
                                 : std::nullopt,
                        seed);
      }))
      .def("step", &SceneRun::step, unlocked)
      .def("inspect", &figures_of, unlocked)
      .def("frame", &SceneRun::frame)
      .def("fps", &SceneRun::fps)
      .def("cloths", &SceneRun::cloths)
      .def("colliders", &SceneRun::colliders)
      .def("warnings", &SceneRun::warnings)
      .def("positions",
           [](const SceneRun& run, int cloth) { return as_array<double>(run.positions(cloth)); })
      .def("triangles",
           [](const SceneRun& run, int cloth) { return as_array<int>(run.triangles(cloth)); })
      .def("contact_forces", [](const SceneRun& run,
                                int cloth) { return as_array<double>(run.contact_forces(cloth)); })
      .def("force_on_collider",
           [](const SceneRun& run, int collider) {
             return as_array<double>(std::vector{run.force_on_collider(collider)});
           })
      .def(
          "move_pins",
          [](SceneRun& run, int cloth, const Array<int>& vertices, const Array<double>& positions) {
            run.move_pins(cloth, {vertices.data(), static_cast<std::size_t>(vertices.size())},
                          as_points(positions));
          })
      .def(
          "move_collider",
          [](SceneRun& run, int collider, std::array<double, 3> shift, std::array<double, 3> turn) {
            run.move_collider(collider, {shift[0], shift[1], shift[2]},
                              {turn[0], turn[1], turn[2]});
          })
      .def("deform_collider",
           [](SceneRun& run, int collider, const Array<double>& positions) {
             run.deform_collider(collider, as_points(positions));
           })
      .def("save", [](const SceneRun& run) { return State{run.save()}; })
      .def(
          "restore", [](SceneRun& run, const State& state) { run.restore(*state.snapshot); },
          unlocked);
}

}  // namespace muslin::python
