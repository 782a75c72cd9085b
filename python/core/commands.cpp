// Python runs the command line's own commands, so the two cannot differ.

#include <atomic>
#include <future>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "module.hpp"
#include "muslin/error.hpp"

namespace muslin {

void cli::run_view(const Arguments& /*arguments*/, Output& /*output*/) {
  throw Error("the viewer is a program of its own");
}

namespace python {
namespace {

using Values = std::map<std::string, std::vector<std::string>>;

struct Interrupted : std::exception {};

cli::Command command_named(const std::string& name) {
  const std::vector<cli::Command> commands = cli::all_commands();
  const auto found = std::ranges::find(commands, name, &cli::Command::name);
  if (found == commands.end()) throw Error("unknown command '" + name + "'");
  return *found;
}

void fill_options(const cli::Command& command, Values& values) {
  for (const auto& [name, given] : values) {
    if (std::ranges::count(command.options, name, &cli::Option::name) == 0) {
      throw py::type_error(command.name + " takes no " + name);
    }
  }
  for (const cli::Option& option : command.options) {
    if (values[option.name].empty() && option.required) throw Error(option.name + " is required");
  }
}

/// The command has its own thread, while this one passes on its progress and looks for Ctrl-C.
py::tuple run(const std::string& name, Values values, const std::filesystem::path& program,
              const py::object& progress) {
  const cli::Command command = command_named(name);
  fill_options(command, values);
  std::atomic<bool> must_stop = false;
  std::atomic<bool> stops_itself = false;
  std::atomic<double> fraction = 0;
  const Progress note = [&](double done) {
    fraction = done;
    if (must_stop && !stops_itself) throw Interrupted();
  };
  cli::Json json = cli::Json::object();
  cli::Output output{
      .json = json,
      .progress = [&](const std::string& /*label*/) -> const Progress& { return note; },
      .catch_interrupt = [&]() -> std::function<bool()> {
        stops_itself = true;
        return [&] { return must_stop.load(); };
      }};
  std::future<void> job = std::async(std::launch::async, [&] {
    cli::execute(command, {values, program}, output);
  });
  const auto ends_soon = [&] {
    const py::gil_scoped_release release;
    return job.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  try {
    while (!ends_soon()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!progress.is_none()) progress(fraction.load());
    }
  } catch (...) {
    must_stop = true;
    while (!ends_soon()) {
    }
    throw;
  }
  job.get();
  const nlohmann::json::error_handler_t lenient = nlohmann::json::error_handler_t::replace;
  return py::make_tuple(json.dump(-1, ' ', false, lenient), py::bytes(output.text),
                        output.met_tolerance);
}

}  // namespace
}  // namespace python
}  // namespace muslin

PYBIND11_MODULE(_core, module) {
  pybind11::register_exception<muslin::Error>(module, "Error", PyExc_ValueError).doc() =
      "Bad input. The message says where, what, and what to do about it.";
  module.attr("version") = MUSLIN_VERSION;
  module.def("run", muslin::python::run);
  muslin::python::add_inputs(module);
  muslin::python::add_files(module);
  muslin::python::add_scene_run(module);
}
