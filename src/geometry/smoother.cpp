#include "geometry/smoother.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "geometry/box.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"
#include "geometry/vertex_normals.hpp"

namespace muslin {

/// The weights are not yet scaled. A vertex of a border has two links, and a corner none.
std::vector<std::vector<Smoother::Link>> Smoother::links_of(const Mesh& mesh,
                                                            std::span<const double> widths) {
  std::vector<std::vector<Link>> links(mesh.positions.size());
  std::vector<std::vector<int>> wings(links.size());  // Each neighbour, once for each triangle.
  std::vector<double> turns(links.size());
  for (int i = 0; i < 3 * count(mesh.triangles); ++i) {
    const Triangle& triangle = mesh.triangles[i / 3];
    const int vertex = triangle[i % 3];
    const std::array ends{triangle[next(i % 3)], triangle[previous(i % 3)]};
    const auto way_to = [&](int end) { return mesh.positions[end] - mesh.positions[vertex]; };
    const double angle = std::atan2(norm(cross(way_to(ends[0]), way_to(ends[1]))),
                                    dot(way_to(ends[0]), way_to(ends[1])));
    turns[vertex] += angle;
    for (const int end : ends) {
      wings[vertex].push_back(end);
      auto link = std::ranges::find(links[vertex], end, &Link::vertex);
      if (link == links[vertex].end()) link = links[vertex].insert(link, {end});
      link->weight += std::tan(angle / 2) / norm(way_to(end));
    }
  }
  std::vector<std::vector<Link>> borders(links.size());
  DisjointSets loops(count(links));
  for (int vertex = 0; vertex < count(links); ++vertex) {
    for (const auto [end, weight] : links[vertex]) {
      if (std::ranges::count(wings[vertex], end) > 1) continue;
      borders[vertex].push_back({end, 1 / norm(mesh.positions[end] - mesh.positions[vertex])});
      loops.join(vertex, end);
    }
  }
  std::vector<double> lengths(links.size());
  for (int vertex = 0; vertex < count(links); ++vertex) {
    for (const Link& link : borders[vertex]) lengths[loops.find(vertex)] += 0.5 / link.weight;
  }
  for (int vertex = 0; vertex < count(links); ++vertex) {
    std::vector<Link>& border = borders[vertex];
    // A pinhole's rim is blurred as if there were none.
    if (lengths[loops.find(vertex)] <= pi * widths[vertex]) continue;
    const bool is_corner = border.size() != 2 || std::abs(turns[vertex] - pi) > pi / 4;
    links[vertex] = is_corner ? std::vector<Link>() : std::move(border);
  }
  return links;
}

Smoother::Smoother(const Mesh& mesh, std::span<const double> widths, int most_passes) {
  std::vector<std::vector<Link>> links = links_of(mesh, widths);
  constexpr double fastest =
      0.6;  // A vertex's move toward its neighbours' mean. More would zigzag.
  std::vector<double> moves(links.size());  // Its sum over all passes.
  for (int vertex = 0; vertex < count(links); ++vertex) {
    double sum = 0;
    for (const Link& link : links[vertex]) sum += link.weight;
    double variance = 0;
    for (Link& link : links[vertex]) {
      link.weight /= sum;
      variance += link.weight * square(norm(mesh.positions[link.vertex] - mesh.positions[vertex]));
    }
    const int dimensions = links[vertex].size() == 2 ? 1 : 2;
    if (variance > 0) moves[vertex] = dimensions * square(widths[vertex]) / variance;
  }
  constexpr double served = 0.95;  // The others are at slivers.
  passes_ = std::min<double>(std::ceil(quantile(moves, served) / fastest), most_passes);
  for (int vertex = 0; vertex < count(links) && passes_ > 0; ++vertex) {
    for (const auto [other, weight] : links[vertex]) {
      links_.push_back({other, weight * std::min(moves[vertex] / passes_, fastest)});
    }
    firsts_.push_back(count(links_));
  }
}

std::vector<Vec3> Smoother::operator()(std::vector<Vec3> values) const {
  constexpr int run = 2048;
  const int size = count(values);
  std::vector<Vec3> before(size);
  for (int pass = 0; pass < passes_; ++pass) {
    std::swap(values, before);
    parallel_for((size + run - 1) / run, 1, [&](int index) {
      for (int vertex = run * index; vertex < std::min(run * (index + 1), size); ++vertex) {
        const Vec3 own = before[vertex];
        Vec3 move;
        for (int i = firsts_[vertex]; i < firsts_[vertex + 1]; ++i) {
          move += links_[i].weight * (before[links_[i].vertex] - own);
        }
        values[vertex] = own + move;
      }
    });
  }
  return values;
}

// Each blur opens what is folded over, and leaves shorter ways for the next. It also shrinks every
// curve, which the mesh's mean height over it then undoes, before a cuff can collapse.
std::vector<Vec3> faired(const Mesh& mesh, double spacing) {
  constexpr int rounds = 6;
  constexpr int most_passes = 100;
  constexpr double kept = 0.02;  // Of the detail, so that no cord or button collapses.
  const std::vector widths(mesh.positions.size(),
                           std::min(spacing, diagonal(bounds(mesh.positions)) / 16) / 2);
  Mesh fair = mesh;
  orient_outward(fair);
  std::vector<Vec3>& points = fair.positions;
  for (int round = 0; round < rounds; ++round) {
    const Smoother blur(fair, widths, most_passes);
    points = blur(std::move(points));
    const std::vector<Vec3> normals = vertex_normals(points, fair.triangles);
    std::vector<Vec3> heights(points.size());
    for (int i = 0; i < count(points); ++i) {
      heights[i].x = dot(normals[i], mesh.positions[i] - points[i]);
    }
    heights = blur(blur(blur(std::move(heights))));
    for (int i = 0; i < count(points); ++i) {
      points[i] = lerp(points[i] + heights[i].x * normals[i], mesh.positions[i], kept);
    }
  }
  return points;
}

}  // namespace muslin
