#include "geometry/rips.hpp"

#include <algorithm>
#include <map>

#include "base/math.hpp"

namespace muslin {
namespace {

/// A face whose corners are the vertices that its triangles now have there, unless those disagree.
std::vector<PolyMesh::Face> faces_for(PolyMesh::Face face, std::span<const FaceTriangle> before,
                                      std::span<const Triangle> after) {
  std::map<int, int> moves;
  std::vector<PolyMesh::Face> triangles;
  bool agree = true;
  for (int index = 0; index < count(before); ++index) {
    PolyMesh::Face& own = triangles.emplace_back();
    for (int i = 0; i < 3; ++i) {
      own.push_back({after[index][i], before[index].uvs[i]});
      agree &= moves.emplace(before[index].vertices[i], after[index][i]).first->second ==
               after[index][i];
    }
  }
  if (!agree) return triangles;
  for (PolyMesh::Corner& corner : face) {
    if (moves.contains(corner.vertex)) corner.vertex = moves[corner.vertex];
  }
  return {face};
}

}  // namespace

int Rips::copies_by(int frame) const {
  return static_cast<int>(std::ranges::upper_bound(copies, frame, {}, &Copy::frame) -
                          copies.begin());
}

int Rips::ancestor(int vertex, int whole, int frame) const {
  while (vertex >= whole && copies[vertex - whole].frame > frame) {
    vertex = copies[vertex - whole].parent;
  }
  return vertex;
}

SourceRips source_rips(const PolyMesh& source, const WeldedMesh& welded, const Rips& rips,
                       int whole, int first_vertex, int first_triangle) {
  SourceRips result{.leaders = welded.leaders};
  for (int& leader : result.leaders) leader += leader < 0 ? 0 : first_vertex;
  if (rips.copies.empty()) return result;

  // A simulated copy is one copy for each side of a seam that it holds.
  std::map<std::pair<int, int>, int> copies;  // By simulated vertex and source vertex.
  for (int index = 0; index < count(welded.sources); ++index) {
    for (int i = 0; i < 3; ++i) {
      for (int vertex = rips.triangles[first_triangle + index][i]; vertex >= whole;
           vertex = rips.copies[vertex - whole].parent) {
        copies[{vertex, welded.sources[index].vertices[i]}];
      }
    }
  }
  const auto own_vertex = [&](int simulated, int original) {
    return simulated < whole ? original : copies.at({simulated, original});
  };
  for (auto& [key, index] : copies) {
    const auto [parent, frame] = rips.copies[key.first - whole];
    index = count(result.leaders);
    result.leaders.push_back(key.first);
    result.rips.copies.push_back({own_vertex(parent, key.second), frame});
  }
  int simulated = 0;  // Triangles without area are not simulated, and stay as they are.
  for (const FaceTriangle& triangle : triangulate(source)) {
    Triangle& own = result.rips.triangles.emplace_back(triangle.vertices);
    if (simulated == count(welded.sources) || welded.sources[simulated].vertices != own) continue;
    for (int i = 0; i < 3; ++i) {
      own[i] = own_vertex(rips.triangles[first_triangle + simulated][i], own[i]);
    }
    ++simulated;
  }
  return result;
}

PolyMesh ripped_mesh(const PolyMesh& whole, const Rips& rips, int frame) {
  if (rips.copies_by(frame) == 0) return whole;
  const int vertices = count(whole.positions);
  PolyMesh mesh{.positions = whole.positions,
                .uvs = whole.uvs,
                .material_libraries = whole.material_libraries};
  extend_to_copies(rips, vertices, mesh.positions);
  mesh.positions.resize(vertices + rips.copies_by(frame));

  const std::vector<FaceTriangle> before = triangulate(whole);
  std::vector<Triangle> after = rips.triangles;
  for (Triangle& triangle : after) {
    for (int& vertex : triangle) vertex = rips.ancestor(vertex, vertices, frame);
  }
  auto statement = whole.obj_statements.begin();
  for (int face = 0, first = 0; face < count(whole.faces); ++face) {
    for (; statement != whole.obj_statements.end() && statement->first == face; ++statement) {
      mesh.obj_statements.emplace(count(mesh.faces), statement->second);
    }
    const int size = std::max(count(whole.faces[face]) - 2, 0);
    std::ranges::move(faces_for(whole.faces[face], std::span(before).subspan(first, size),
                                std::span(after).subspan(first, size)),
                      std::back_inserter(mesh.faces));
    first += size;
  }
  return mesh;
}

}  // namespace muslin
