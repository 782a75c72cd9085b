#include <algorithm>

#include "base/math.hpp"
#include "geometry/shapes.hpp"

namespace muslin {
namespace {

void append(const PolyMesh& part, PolyMesh& mesh) {
  const int first = count(mesh.positions);
  mesh.positions.insert(mesh.positions.end(), part.positions.begin(), part.positions.end());
  mesh.uvs.insert(mesh.uvs.end(), part.uvs.begin(), part.uvs.end());
  for (PolyMesh::Face face : part.faces) {
    for (PolyMesh::Corner& corner : face) corner = {first + corner.vertex, first + corner.uv};
    mesh.faces.push_back(std::move(face));
  }
}

/// Its panels share their vertices along the seams, and keep their own UVs.
PolyMesh sewn(PolyMesh mesh) {
  WeldedMesh welded = weld(mesh);
  for (PolyMesh::Face& face : mesh.faces) {
    for (PolyMesh::Corner& corner : face) corner.vertex = welded.leaders[corner.vertex];
  }
  mesh.positions = std::move(welded.mesh.positions);
  return mesh;
}

/// Starts each quad of a rectangle so that its diagonal points to the nearest corner.
void aim_diagonals(PolyMesh& sheet) {
  for (PolyMesh::Face& face : sheet.faces) {
    const Vec2 middle = sheet.uvs[face[0].uv] + sheet.uvs[face[2].uv];
    const Vec2 diagonal = sheet.uvs[face[2].uv] - sheet.uvs[face[0].uv];
    if (middle.x * middle.y * diagonal.x * diagonal.y < 0) {
      std::rotate(face.begin(), face.begin() + 1, face.end());
    }
  }
}

}  // namespace

PolyMesh pillow_sheet(Vec2 size, std::array<int, 2> cells, double thickness,
                      const SheetPlace& place) {
  PolyMesh mesh;
  for (const double side : {1, -1}) {
    const Vec3 normal = side * normalized(place.normal);
    PolyMesh sheet = rectangle_sheet(size, cells, {place.centre, normal});
    aim_diagonals(sheet);
    for (int vertex = 0; vertex < count(sheet.uvs); ++vertex) {
      const Vec2 uv = sheet.uvs[vertex];
      const double cells_inward = std::min((0.5 - std::abs(uv.x) / size.x) * cells[0],
                                           (0.5 - std::abs(uv.y) / size.y) * cells[1]);
      sheet.positions[vertex] += thickness / 2 * std::clamp(cells_inward / 2, 0.0, 1.0) * normal;
    }
    append(sheet, mesh);
  }
  return sewn(std::move(mesh));
}

PolyMesh sphere_sheet(Vec3 centre, double radius, double spacing) {
  const double side = pi / 2 * radius;
  const int cells = std::max(2, static_cast<int>(std::lround(side / spacing)));
  PolyMesh mesh;
  for (int panel = 0; panel < 6; ++panel) {
    const Vec3 normal = scaling(panel < 3 ? 1 : -1)[panel % 3];
    PolyMesh sheet = rectangle_sheet({side, side}, {cells, cells}, {.normal = normal});
    // At a cube's corner a quad is obtuse, and this cuts that angle.
    aim_diagonals(sheet);
    for (Vec3& point : sheet.positions) {
      const Vec3 angles = point / radius;
      point = centre + radius * normalized(normal + Vec3{std::tan(angles.x), std::tan(angles.y),
                                                         std::tan(angles.z)});
    }
    append(sheet, mesh);
  }
  return sewn(std::move(mesh));
}

}  // namespace muslin
