#include "collision/clusters.hpp"

#include <bit>

#include "geometry/spatial_order.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

void append(Features& features, const Triangle& points) {
  // Spare lanes repeat the last, so that they can be worked on like the others.
  for (int i = 0; i < 3; ++i) {
    std::fill(features.points[i].begin() + features.size, features.points[i].end(), points[i]);
  }
  ++features.size;
}

void append(std::vector<Features>& batches, const Triangle& points) {
  if (batches.empty() || batches.back().size == batch_size) batches.emplace_back();
  append(batches.back(), points);
}

/// Takes out of the list the last triangle, and all that are joined to it.
Cluster take_cluster(const Surfaces& surfaces, std::vector<int>& triangles) {
  Cluster cluster{.body = surfaces.body_of[surfaces.mesh.triangles[triangles.back()][0]]};
  std::vector<int> points{surfaces.mesh.triangles[triangles.back()][0]};
  const auto is_joined = [&](int index) {
    return std::ranges::find_first_of(points, surfaces.mesh.triangles[index]) != points.end();
  };
  for (auto joined = triangles.end() - 1; joined != triangles.end();
       joined = std::ranges::find_if(triangles, is_joined)) {
    const Triangle& own = surfaces.mesh.triangles[*joined];
    const FirstUses& uses = surfaces.uses[*joined];
    cluster.triangles[cluster.faces.size] = *joined;
    append(cluster.faces, own);
    for (int i = 0; i < 3; ++i) {
      points.push_back(own[i]);
      if (uses.corners[i]) append(cluster.corners, {own[i], own[i], own[i]});
      if (uses.edges[i]) append(cluster.edges, {own[next(i)], own[previous(i)], own[previous(i)]});
    }
    triangles.erase(joined);
  }
  return cluster;
}

void find_neighbours(int point_count, std::vector<Cluster>& clusters) {
  std::vector<std::vector<int>> users(point_count);
  for (int index = 0; index < count(clusters); ++index) {
    for (const Batched<int>& points : clusters[index].faces.points) {
      for (const int point : points) {
        if (users[point].empty() || users[point].back() != index) users[point].push_back(index);
      }
    }
  }
  for (const std::vector<int>& sharing : users) {
    for (const int index : sharing) {
      std::vector<int>& own = clusters[index].neighbours;
      own.insert(own.end(), sharing.begin(), sharing.end());
    }
  }
  for (Cluster& cluster : clusters) {
    std::vector<int>& own = cluster.neighbours;
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
  }
}

/// Around any other vertex, each neighbour is in two triangles, so their indices cancel.
void mark_borders(const Mesh& mesh, std::span<const int> triangles,
                  std::vector<Cluster>& clusters) {
  std::vector<int> odd_ones(mesh.positions.size());
  for (const int index : triangles) {
    const Triangle& own = mesh.triangles[index];
    for (int i = 0; i < 3; ++i) odd_ones[own[i]] ^= own[next(i)] ^ own[previous(i)];
  }
  for (Cluster& cluster : clusters) {
    for (const Batched<int>& points : cluster.faces.points) {
      for (const int point : points) {
        cluster.has_border = cluster.has_border || odd_ones[point] != 0;
      }
    }
  }
}

void add_nodes(int first, int size, ClusterTree& tree) {
  const int index = count(tree.nodes);
  tree.nodes.push_back({.last_cluster = first + size - 1, .end = index + 2 * size - 1});
  if (size == 1) return tree.leaves.push_back(index);
  const int half = static_cast<int>(std::bit_floor(size - 1U));
  add_nodes(first, half, tree);
  add_nodes(first + half, size - half, tree);
}

}  // namespace

ClusterTree cluster_tree(const Surfaces& surfaces, std::span<const int> triangles) {
  const Mesh& mesh = surfaces.mesh;
  std::vector<Vec3> centres;
  for (const int index : triangles) {
    centres.push_back(centre(gather(mesh.positions, mesh.triangles[index])));
  }
  std::vector<Cluster> clusters;
  std::vector<int> run;
  const auto take_run = [&] {
    while (!run.empty()) clusters.push_back(take_cluster(surfaces, run));
  };
  for (const int index : spatial_order(centres)) {
    run.push_back(triangles[index]);
    if (count(run) == batch_size) take_run();
  }
  take_run();

  centres.clear();
  for (const Cluster& cluster : clusters) {
    centres.push_back(mesh.positions[cluster.faces.points[0][0]]);
  }
  ClusterTree tree;
  for (const int index : spatial_order(centres)) {
    tree.clusters.push_back(std::move(clusters[index]));
  }
  mark_borders(mesh, triangles, tree.clusters);
  find_neighbours(count(mesh.positions), tree.clusters);
  if (!clusters.empty()) add_nodes(0, count(clusters), tree);
  return tree;
}

}  // namespace muslin
