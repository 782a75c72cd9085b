#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <memory>
#include <span>
#include <vector>

#include "muslin/error.hpp"
#include "muslin/vector.hpp"

namespace muslin::python {

namespace py = pybind11;

template <typename Number>
using Array = py::array_t<Number, py::array::c_style | py::array::forcecast>;

/// Rows that are made of numbers, as an array that shares in owning them.
template <typename Number, typename Row>
py::array as_array(std::shared_ptr<const std::vector<Row>> rows) {
  const Row* first = rows->data();
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a row may be one number.
  const std::vector<std::size_t> shape{rows->size(), sizeof(Row) / sizeof(Number)};
  auto owner = std::make_unique<decltype(rows)>(std::move(rows));
  const py::capsule keeper(owner.get(),
                           [](void* own) { delete static_cast<decltype(rows)*>(own); });
  std::ignore = owner.release();
  return py::array_t<Number>(shape, reinterpret_cast<const Number*>(first), keeper);
}

template <typename Number, typename Row>
py::array as_array(std::vector<Row> rows) {
  return as_array<Number>(std::make_shared<const std::vector<Row>>(std::move(rows)));
}

inline std::span<const Vec3> as_points(const Array<double>& array) {
  if (array.ndim() == 0 || array.shape(array.ndim() - 1) != 3) {
    throw Error("a position needs x, y and z");
  }
  return {reinterpret_cast<const Vec3*>(array.data()), static_cast<std::size_t>(array.size() / 3)};
}

void add_inputs(py::module_& module);
void add_files(py::module_& module);
void add_scene_run(py::module_& module);

}  // namespace muslin::python
