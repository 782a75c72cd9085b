#include "geometry/twins.hpp"
#include <algorithm>
#include <map>
#include <utility>
#include "base/disjoint_sets.hpp"
#include "geometry/bvh.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

// Directions closer than 0.01 rad count as one. A file's rounding turns an edge by far less.
constexpr double same_direction = 0.99995;  // Its cosine.

// More faces than this meet only at the tip of a fan, where comparing them all would take long.
constexpr int most_faces_compared = 64;

class SeamFinder {
 public:
  SeamFinder(const Mesh& mesh, const std::vector<int>& twins)
      : mesh_(mesh),
        twins_(twins),
        sewn_(count(twins)),
        is_border_(twins.size()),
        is_layered_(twins.size()) {}

  std::vector<int> run() {
    const std::vector<std::vector<Corner>> places = corners_by_place();
    const auto edges = sides_by_edge();
    for (int place = 0; place < count(places); ++place) sew_place(place, places[place]);
    for (const auto& [ends, sides] : edges) {
      if (is_layered_[ends.first] || is_layered_[ends.second]) sew_layers(sides);
    }
    absorb_doubled_faces();
    std::vector<int> firsts(twins_.size());
    for (int vertex = 0; vertex < count(twins_); ++vertex) {
      const std::vector<Corner>& corners = places[twins_[vertex]];
      if (!is_used_[vertex]) sewn_.join(vertex, corners.empty() ? twins_[vertex] : corners[0][0]);
    }
    for (int vertex = 0; vertex < count(twins_); ++vertex) firsts[vertex] = sewn_.find(vertex);
    return firsts;
  }

 private:
  /// A triangle, starting at one of its vertices. It also stands for the side from there.
  using Corner = Triangle;

  struct Side {
    Corner corner{};
    bool is_border = true;  // No other triangle has the same two vertices.
  };

  /// Of the places that have twins.
  std::vector<std::vector<Corner>> corners_by_place() {
    has_twins_.resize(twins_.size());
    is_used_.resize(twins_.size());
    for (int vertex = 0; vertex < count(twins_); ++vertex) {
      if (twins_[vertex] != vertex) has_twins_[twins_[vertex]] = true;
    }
    std::vector<std::vector<Corner>> places(twins_.size());
    for (const Triangle& own : mesh_.triangles) {
      for (int i = 0; i < 3; ++i) {
        is_used_[own[i]] = true;
        if (!has_twins_[twins_[own[i]]]) continue;
        places[twins_[own[i]]].push_back({own[i], own[next(i)], own[previous(i)]});
      }
    }
    return places;
  }

  /// By the places of their ends, for the edges at twins. It notes the vertices on borders.
  std::map<std::pair<int, int>, std::vector<Side>> sides_by_edge() {
    std::map<std::pair<int, int>, std::vector<Side>> edges;
    std::map<std::pair<int, int>, int> uses;
    for (const Triangle& own : mesh_.triangles) {
      for (int i = 0; i < 3; ++i) {
        const auto [from, to] = std::pair(own[i], own[next(i)]);
        if (!has_twins_[twins_[from]] && !has_twins_[twins_[to]]) continue;
        edges[std::minmax(twins_[from], twins_[to])].push_back({{from, to, own[previous(i)]}});
        ++uses[std::minmax(from, to)];
      }
    }
    for (auto& [ends, sides] : edges) {
      for (auto& [corner, is_border] : sides) {
        is_border = uses[std::minmax(corner[0], corner[1])] == 1;
        if (is_border) is_border_[corner[0]] = is_border_[corner[1]] = true;
      }
    }
    return edges;
  }

  /// Whether the second corner lies in the plane of the first, with its bisector between the
  /// first's sides.
  [[nodiscard]] bool covers(const Corner& a, const Corner& b) const {
    const auto sides_of = [&](const Corner& corner) {
      const auto [tip, first, second] = gather(mesh_.positions, corner);
      return std::pair(normalized(first - tip), normalized(second - tip));
    };
    const auto [a0, a1] = sides_of(a);
    const auto [b0, b1] = sides_of(b);
    const Vec3 normal = normalized(cross(a0, a1));
    return std::abs(dot(normal, normalized(cross(b0, b1)))) > same_direction &&
           dot(cross(a0, b0 + b1), normal) > 0 && dot(cross(b0 + b1, a1), normal) > 0;
  }

  /// Where no face lies upon another, a border joins all that it touches.
  void sew_place(int place, const std::vector<Corner>& corners) {
    for (int i = 0; i < count(corners) && count(corners) <= most_faces_compared; ++i) {
      for (const Corner& other : corners) {
        if (other[0] != corners[i][0] && covers(corners[i], other)) is_layered_[place] = true;
      }
    }
    const auto is_on_border = [&](const Corner& corner) -> bool { return is_border_[corner[0]]; };
    if (is_layered_[place] || std::ranges::none_of(corners, is_on_border)) return;
    for (const Corner& corner : corners) sewn_.join(corner[0], corners[0][0]);
  }

  /// From its edge into its triangle, at a right angle.
  [[nodiscard]] Vec3 inward_of(const Side& side) const {
    const auto [from, to, other] = gather(mesh_.positions, side.corner);
    return normalized(reject(other - from, normalized(to - from)));
  }

  void sew(const Corner& a, const Corner& b) {
    const int turn = twins_[a[0]] == twins_[b[0]] ? 0 : 1;
    sewn_.join(a[0], b[turn]);
    sewn_.join(a[1], b[1 - turn]);
  }

  /// The first layer on one side of an edge goes on as the first on the other side, and so on.
  void sew_layers(std::vector<Side> sides) {
    if (count(sides) > most_faces_compared) return;
    if (sides.size() == 2 && twins_[sides[0].corner[0]] == twins_[sides[1].corner[1]]) {
      return sew(sides[0].corner, sides[1].corner);
    }
    std::ranges::stable_sort(sides, {}, &Side::is_border);
    std::vector<int> layers;
    for (const Side& side : sides) {
      const auto lies_under = [&](const Side& other) {
        return dot(inward_of(side), inward_of(other)) > same_direction;
      };
      const int layer = std::count_if(sides.begin(), sides.begin() + count(layers), lies_under);
      for (int i = 0; i < count(layers) && side.is_border; ++i) {
        if (layers[i] == layer) sew(side.corner, sides[i].corner);
      }
      layers.push_back(layer);
    }
  }

  /// One loose triangle upon another is a slip of the exporter, and no layer.
  void absorb_doubled_faces() {
    std::vector<int> uses(twins_.size());
    for (const Triangle& triangle : mesh_.triangles) {
      for (const int vertex : triangle) ++uses[sewn_.find(vertex)];
    }
    for (const Triangle& triangle : mesh_.triangles) {
      const auto is_loose = [&](int vertex) {
        return is_layered_[twins_[vertex]] && uses[sewn_.find(vertex)] == 1;
      };
      if (!std::ranges::all_of(triangle, is_loose)) continue;
      for (const int vertex : triangle) sewn_.join(vertex, twins_[vertex]);
    }
  }

  const Mesh& mesh_;
  const std::vector<int>& twins_;
  DisjointSets sewn_;
  std::vector<bool> is_border_;  // By vertex.
  std::vector<bool> is_used_;
  std::vector<bool> is_layered_;  // By place, which is known by its first twin.
  std::vector<bool> has_twins_;
};

}  // namespace

std::vector<int> first_twins(const Mesh& mesh) {
  const std::vector<Vec3>& positions = mesh.positions;
  Box3 used;
  for (const Triangle& triangle : mesh.triangles) {
    used = merged(used, bounds(gather(positions, triangle)));
  }
  const double tolerance = mesh.triangles.empty() ? 0 : 1e-6 * diagonal(used);
  std::vector<Box3> boxes(positions.size());
  std::ranges::transform(positions, boxes.begin(),
                         [](Vec3 position) { return box_around(position); });
  const Bvh tree(boxes);
  std::vector<int> twins(positions.size(), -1);
  for (int vertex = 0; vertex < count(positions); ++vertex) {
    if (twins[vertex] >= 0) continue;
    tree.overlapping(box_around(positions[vertex], tolerance), vertex, [&](int other) {
      if (twins[other] < 0) twins[other] = vertex;
    });
  }
  return twins;
}

std::vector<int> sewn_twins(const Mesh& mesh, const std::vector<int>& twins) {
  return SeamFinder(mesh, twins).run();
}

std::vector<Vec3> layer_shifts(const Mesh& mesh) {
  const std::vector<int> twins = first_twins(mesh);
  std::map<int, std::vector<int>> stacks;
  for (int vertex = 0; vertex < count(twins); ++vertex) {
    if (twins[vertex] == vertex) continue;
    stacks.try_emplace(twins[vertex], 1, twins[vertex]).first->second.push_back(vertex);
  }
  std::vector<Vec3> shifts(twins.size());
  const std::vector<std::vector<int>> around = triangles_at(mesh);
  for (auto& [first, stack] : stacks) {
    Vec3 normal;
    for (const int own : around[first]) {
      normal += area_vector(gather(mesh.positions, mesh.triangles[own]));
    }
    if (!std::isnormal(norm(normal))) continue;
    normal = normalized(normal);
    // Sheets that only touch here curve away from each other, and go the way that they curve.
    const auto slope_of = [&](int vertex) {
      double sum = 0;
      for (const int own : around[vertex]) {
        const Vec3 middle = centre(gather(mesh.positions, mesh.triangles[own]));
        sum += dot(normal, normalized(middle - mesh.positions[vertex]));
      }
      return sum / count(around[vertex]);
    };
    constexpr double level = 0.02;  // Slopes closer than this are those of layers.
    const double first_slope = slope_of(first);
    std::ranges::stable_sort(stack, std::greater(), [&](int vertex) {
      return std::trunc((slope_of(vertex) - first_slope) / level);
    });
    for (int i = 0; i < count(stack); ++i) {
      shifts[stack[i]] = ((count(stack) - 1) / 2.0 - i) * normal;
    }
  }
  return shifts;
}

}  // namespace muslin
