#include "geometry/enclosure.hpp"

#include <algorithm>
#include <map>

namespace muslin {
namespace {

/// The border: the edges that no other face runs back along, listed by their first vertex.
std::multimap<int, int> border_of(const std::vector<Triangle>& faces) {
  std::vector<std::array<int, 3>> edges;  // The lower end, the higher, and the direction.
  for (const Triangle& face : faces) {
    for (int i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(face[i], face[next(i)]);
      edges.push_back({low, high, face[i] == low ? 1 : -1});
    }
  }
  std::ranges::sort(edges);
  std::multimap<int, int> border;
  int balance = 0;
  for (int i = 0; i < count(edges); ++i) {
    const auto [low, high, direction] = edges[i];
    balance += direction;
    if (i + 1 < count(edges) && edges[i + 1][0] == low && edges[i + 1][1] == high) continue;
    for (; balance > 0; --balance) border.emplace(low, high);
    for (; balance < 0; ++balance) border.emplace(high, low);
  }
  return border;
}

Vec3 middle_of(const std::vector<int>& loop, std::span<const Vec3> points) {
  Vec3 sum;
  for (const int vertex : loop) sum += points[vertex];
  return sum / count(loop);
}

Vec3 cap_area(const std::vector<int>& loop, int index, Vec3 middle, std::span<const Vec3> points) {
  return area_vector({middle, points[loop[(index + 1) % loop.size()]], points[loop[index]]});
}

}  // namespace

Enclosure::Enclosure(std::vector<Triangle> own_faces) : faces(std::move(own_faces)) {
  for (const Triangle& face : faces) vertices.insert(vertices.end(), face.begin(), face.end());
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  for (std::multimap<int, int> border = border_of(faces); !border.empty();) {
    std::vector<int>& loop = holes.emplace_back();
    for (auto edge = border.begin(); edge != border.end();) {
      const auto [from, to] = *edge;
      loop.push_back(from);
      border.erase(edge);
      edge = border.find(to);
    }
  }
}

double Enclosure::volume(std::span<const Vec3> points, std::span<Vec3> gradient) const {
  for (const int vertex : vertices) gradient[vertex] = {};
  for (const auto [a, b, c] : faces) {
    const Vec3 share = area_vector({points[a], points[b], points[c]}) / 3;
    for (const int vertex : {a, b, c}) gradient[vertex] += share;
  }
  for (const std::vector<int>& loop : holes) {
    const Vec3 middle = middle_of(loop, points);
    Vec3 at_middle;
    for (int i = 0; i < count(loop); ++i) {
      const Vec3 share = cap_area(loop, i, middle, points) / 3;
      gradient[loop[i]] += share;
      gradient[loop[(i + 1) % loop.size()]] += share;
      at_middle += share;
    }
    for (const int vertex : loop) gradient[vertex] += at_middle / count(loop);
  }
  double sum = 0;  // The volume is cubic in the points, and does not change as they shift together.
  for (const int vertex : vertices) {
    sum += dot(gradient[vertex], points[vertex] - points[vertices[0]]);
  }
  return sum / 3;
}

double Enclosure::volume(std::span<const Vec3> points) const {
  std::vector<Vec3> gradient(vertices.back() + 1);
  return volume(points, gradient);
}

double Enclosure::open_area(std::span<const Vec3> points) const {
  double area = 0;
  for (const std::vector<int>& loop : holes) {
    Vec3 sum;
    for (int i = 0; i < count(loop); ++i) sum += cap_area(loop, i, points[loop[0]], points);
    area += norm(sum);
  }
  return area;
}

}  // namespace muslin
