#include <toml++/toml.h>

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "formats/files/in_memory.hpp"
#include "module.hpp"
#include "muslin/scene.hpp"

namespace muslin::python {
namespace {

using Held = std::unique_ptr<InMemory>;

toml::table table_of(const py::dict& dict);

/// Gives `take` the value as toml++ holds it.
void convert(py::handle value, const auto& take);

toml::array array_of(const py::list& list) {
  toml::array array;
  for (const py::handle item : list) {
    convert(item, [&](auto converted) { array.push_back(std::move(converted)); });
  }
  return array;
}

void convert(py::handle value, const auto& take) {
  if (py::isinstance<py::dict>(value)) return take(table_of(value.cast<py::dict>()));
  if (py::isinstance<py::list>(value)) return take(array_of(value.cast<py::list>()));
  if (py::isinstance<py::bool_>(value)) return take(value.cast<bool>());
  if (py::isinstance<py::int_>(value)) return take(value.cast<std::int64_t>());
  if (py::isinstance<py::float_>(value)) return take(value.cast<double>());
  take(value.cast<std::string>());
}

toml::table table_of(const py::dict& dict) {
  toml::table table;
  for (const auto& entry : dict) {
    convert(entry.second, [&](auto converted) {
      table.insert(entry.first.cast<std::string>(), std::move(converted));
    });
  }
  return table;
}

/// The arrays have their shapes already. An index of -1 among the UVs means none.
Held hold_mesh(const Array<double>& positions, const Array<int>& faces, const Array<double>& uvs,
               const Array<int>& uv_faces) {
  const std::span<const Vec3> points = as_points(positions);
  PolyMesh mesh{.positions = {points.begin(), points.end()}};
  for (py::ssize_t row = 0; row < uvs.shape(0); ++row) {
    mesh.uvs.push_back({uvs.at(row, 0), uvs.at(row, 1)});
  }
  for (py::ssize_t row = 0; row < faces.shape(0); ++row) {
    PolyMesh::Face& face = mesh.faces.emplace_back();
    for (py::ssize_t corner = 0; corner < faces.shape(1); ++corner) {
      face.push_back({faces.at(row, corner), uv_faces.at(row, corner)});
    }
  }
  return std::make_unique<InMemory>("mesh", "", std::move(mesh));
}

Held hold_frames(const Array<double>& positions) {
  if (positions.ndim() != 3) throw Error("a cache needs the shape (frames, vertices, 3)");
  const std::span<const Vec3> points = as_points(positions);
  Scene::Frames frames;
  for (py::ssize_t frame = 0; frame < positions.shape(0); ++frame) {
    const auto own = points.subspan(frame * positions.shape(1), positions.shape(1));
    frames.emplace_back(own.begin(), own.end());
  }
  return std::make_unique<InMemory>("cache", "", std::move(frames));
}

}  // namespace

void add_inputs(py::module_& module) {
  py::class_<InMemory>(module, "InMemory").def_property_readonly("name", &InMemory::name);
  module.def("hold_mesh", hold_mesh);
  module.def("hold_frames", hold_frames);
  module.def("hold_table", [](const std::string& kind, const py::dict& dict) {
    return std::make_unique<InMemory>(kind, ".toml", table_of(dict));
  });
  module.def("hold_png", [](std::string bytes) {
    return std::make_unique<InMemory>("picture", ".png", std::move(bytes));
  });
}

}  // namespace muslin::python
