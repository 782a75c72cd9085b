#include "scene/output_meshes.hpp"

namespace muslin {

std::vector<AnimatedMesh> OutputMeshes::meshes() const {
  std::vector<AnimatedMesh> meshes;
  for (const PreparedScene::Cloth& cloth : scene_.cloths) meshes.push_back(cloth.source);
  for (int i = 0; with_colliders_ && i < count(scene_.colliders); ++i) {
    meshes.push_back(scene_.colliders[i].source);
  }
  return meshes;
}

bool OutputMeshes::follow(const Rips& rips) {
  if (copies_ == count(rips.copies)) return false;
  rips_.clear();
  copies_ = count(rips.copies);
  followers_.clear();
  int whole = 0;
  for (const PreparedScene::Cloth& cloth : scene_.cloths) {
    whole += count(cloth.welded.mesh.positions);
  }
  int first_vertex = 0;
  int first_triangle = 0;
  for (const PreparedScene::Cloth& cloth : scene_.cloths) {
    const WeldedMesh& welded = cloth.welded;
    SourceRips own =
        source_rips(cloth.source.mesh, welded, rips, whole, first_vertex, first_triangle);
    std::vector<Follower> followers;
    for (int vertex = 0; vertex < count(own.leaders); ++vertex) {
      const int original = own.rips.ancestor(vertex, count(cloth.positions));
      const int leader = welded.leaders[original];
      followers.push_back(
          {own.leaders[vertex],
           cloth.positions[original] - (leader < 0 ? Vec3{} : welded.mesh.positions[leader])});
    }
    rips_.push_back(std::move(own.rips));
    followers_.push_back(std::move(followers));
    first_vertex += count(welded.mesh.positions);
    first_triangle += count(welded.mesh.triangles);
  }
  return true;
}

std::vector<std::vector<Vec3>> OutputMeshes::positions(const State& state) const {
  std::vector<std::vector<Vec3>> positions;
  for (const std::vector<Follower>& followers : followers_) {
    std::vector<Vec3>& own = positions.emplace_back();
    for (const auto& [leader, offset] : followers) {
      own.push_back(leader < 0 ? offset : state.pose.positions[leader] + offset);
    }
  }
  for (int i = 0; with_colliders_ && i < count(scene_.colliders); ++i) {
    positions.push_back(scene_.colliders[i].positions_at(state.frame / scene_.fps));
  }
  return positions;
}

}  // namespace muslin
