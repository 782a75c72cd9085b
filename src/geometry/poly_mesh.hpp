#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "muslin/mesh.hpp"

namespace muslin {

/// A mesh as a file holds it.
struct PolyMesh {
  struct Corner {
    int vertex = 0;
    int uv = -1;
  };
  using Face = std::vector<Corner>;

  std::vector<Vec3> positions;
  std::vector<Vec2> uvs;
  std::vector<Face> faces;
  std::map<std::string, std::vector<int>>
      groups;  ///< The faces of each group, object and material.
  std::multimap<int, std::string>
      obj_statements;                           ///< The lines that named those, by the next face.
  std::vector<std::string> material_libraries;  ///< What follows each "mtllib" of an OBJ.
};

PolyMesh as_poly_mesh(const Mesh& mesh);

struct FaceTriangle {
  Triangle vertices{};
  std::array<int, 3> uvs{};
  int face = 0;
};

/// Splits each face by clipping ears. A convex quad is split between corners 0 and 2.
std::vector<FaceTriangle> triangulate(const PolyMesh& mesh);

/// A PolyMesh as a simulation needs it: in one piece across seams, with no unused vertex and no
/// triangle without area.
struct WeldedMesh {
  Mesh mesh;
  std::vector<FaceTriangle> sources;  ///< By triangle.
  std::vector<int> source_vertices;   ///< By vertex.
  std::vector<int> leaders;           ///< By source vertex: the vertex that it moves with, or -1.
  int dropped_triangles = 0;
};

/// Which of the vertices that lie at one place are joined.
enum class Welding {
  seams,  ///< See sewn_twins().
  all,    ///< Layers too. The states in checkpoints of format 1 are of such meshes.
};

WeldedMesh weld(const PolyMesh& source, Welding welding = Welding::seams);

}  // namespace muslin
