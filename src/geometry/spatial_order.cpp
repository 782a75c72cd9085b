#include "geometry/spatial_order.hpp"

#include <bit>
#include <numeric>

#include "geometry/box.hpp"

namespace muslin {
namespace {

void sort_in_halves(std::span<const Vec3> points, std::span<int> indices) {
  if (indices.size() <= 2) return;
  Box3 box;
  for (const int index : indices) box = merged(box, box_around(points[index]));
  const int axis = longest_axis(box);
  const std::size_t half = std::bit_floor(indices.size() - 1);
  std::ranges::nth_element(indices, indices.begin() + half, {}, [&](int index) {
    const Vec3 point = points[index];  // Ties, as in a grid's row, are cut in one place.
    return std::pair(component(point, axis), point.x + point.y + point.z);
  });
  sort_in_halves(points, indices.first(half));
  sort_in_halves(points, indices.subspan(half));
}

}  // namespace

std::vector<int> spatial_order(std::span<const Vec3> points) {
  std::vector<int> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  sort_in_halves(points, order);
  return order;
}

std::vector<int> inverse_of(std::span<const int> order) {
  std::vector<int> places(order.size());
  for (int place = 0; place < count(order); ++place) places[order[place]] = place;
  return places;
}

}  // namespace muslin
