#include "geometry/shapes.hpp"

#include <algorithm>

#include "base/math.hpp"

namespace muslin {
namespace {

int parts_of(double length, double spacing, int fewest) {
  return std::max(fewest, static_cast<int>(std::lround(length / spacing)));
}

void add_flat_vertex(PolyMesh& mesh, Vec2 point, const SheetPlace& place) {
  const Vec3 normal = normalized(place.normal);
  const Vec3 uphill = reject({0, 1, 0}, normal);
  const Vec3 v = norm(uphill) > 1e-9 ? normalized(uphill) : Vec3{0, 0, -1};
  mesh.positions.push_back(place.centre + point.x * cross(v, normal) + point.y * v);
  mesh.uvs.push_back(point);
}

/// Joins two rings of vertices, which start at one angle, by triangles. A ring may be one vertex.
void join_rings(PolyMesh& mesh, int first, int first_size, int second, int second_size) {
  const auto corner = [&](int vertex) {
    return PolyMesh::Corner{vertex, mesh.uvs.empty() ? -1 : vertex};
  };
  for (int i = 0, j = 0; i < first_size || j < second_size;) {
    const auto a = corner(first + i % first_size);
    const auto b = corner(second + j % second_size);
    const bool along_first = j == second_size || (i < first_size && (2 * i + 1) * second_size <
                                                                        (2 * j + 1) * first_size);
    const auto c = corner(along_first ? first + ++i % first_size : second + ++j % second_size);
    if ((along_first ? first_size : second_size) > 1) mesh.faces.push_back({a, b, c});
  }
}

/// The sides of a polygon that stays within about 0.2 mm of its circle.
int sides_for(double radius) {
  constexpr double sag = 2e-4;
  return 4 * std::clamp(static_cast<int>(std::ceil(pi / 4 * std::sqrt(radius / (2 * sag)))), 4, 40);
}

struct Ring {
  Vec3 centre;
  double radius = 0;
  int sides = 1;
};

/// The rings go against the axis.
PolyMesh revolved(const std::vector<Ring>& rings, Vec3 axis) {
  const auto [u, v] = perpendiculars(axis);
  PolyMesh mesh;
  for (int index = 0; index < count(rings); ++index) {
    const Ring& ring = rings[index];
    const int first = count(mesh.positions);
    for (int side = 0; side < ring.sides; ++side) {
      const Vec2 direction = ring.radius * direction_at(2 * pi * side / ring.sides);
      mesh.positions.push_back(ring.centre + direction.x * u + direction.y * v);
    }
    if (index > 0) {
      join_rings(mesh, first - rings[index - 1].sides, rings[index - 1].sides, first, ring.sides);
    }
  }
  return mesh;
}

}  // namespace

PolyMesh rectangle_sheet(Vec2 size, std::array<int, 2> cells, const SheetPlace& place) {
  PolyMesh mesh;
  const int columns = cells[0] + 1;
  for (int row = 0; row <= cells[1]; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int here = count(mesh.positions);
      add_flat_vertex(
          mesh, {size.x * (1.0 * column / cells[0] - 0.5), size.y * (1.0 * row / cells[1] - 0.5)},
          place);
      if (row == 0 || column == 0) continue;
      PolyMesh::Face& face = mesh.faces.emplace_back();
      for (const int vertex : {here - columns - 1, here - columns, here, here - 1}) {
        face.push_back({vertex, vertex});
      }
      // Alternating diagonals let the sheet fold along either bias.
      std::rotate(face.begin(), face.begin() + (row + column) % 2, face.end());
    }
  }
  return mesh;
}

PolyMesh disc_sheet(double radius, double spacing, const SheetPlace& place) {
  PolyMesh mesh;
  add_flat_vertex(mesh, {}, place);
  const int rings = parts_of(radius, spacing, 1);
  for (int ring = 1; ring <= rings; ++ring) {
    const int first_size = std::max(1, 6 * (ring - 1));
    const int second = count(mesh.positions);
    for (int i = 0; i < 6 * ring; ++i) {
      add_flat_vertex(mesh, radius * ring / rings * direction_at(pi * i / (3 * ring)), place);
    }
    join_rings(mesh, second - first_size, first_size, second, 6 * ring);
  }
  return mesh;
}

PolyMesh tube_sheet(Vec3 from, Vec3 to, std::array<double, 2> radii, double spacing) {
  const double girth = pi * (radii[0] + radii[1]);
  const double slant = std::hypot(norm(to - from), radii[1] - radii[0]);
  const int sides = 2 * parts_of(girth / 2, spacing, 3);
  PolyMesh mesh = rectangle_sheet({girth, slant}, {sides, parts_of(slant, spacing, 1)}, {});
  const auto [u, v] = perpendiculars(normalized(to - from));
  const auto wrapped = [&](int index) {
    return index / (sides + 1) * sides + index % (sides + 1) % sides;
  };
  mesh.positions.resize(mesh.uvs.size() / (sides + 1) * sides);
  for (int index = 0; index < count(mesh.uvs); ++index) {
    const double along = mesh.uvs[index].y / slant + 0.5;
    const Vec2 around =
        std::lerp(radii[0], radii[1], along) * direction_at(2 * pi * mesh.uvs[index].x / girth);
    mesh.positions[wrapped(index)] = lerp(from, to, along) + around.x * u + around.y * v;
  }
  for (PolyMesh::Face& face : mesh.faces) {
    for (PolyMesh::Corner& corner : face) corner.vertex = wrapped(corner.vertex);
  }
  return mesh;
}

PolyMesh box_solid(Vec3 centre, Vec3 size) {
  PolyMesh mesh;
  for (int corner = 0; corner < 8; ++corner) {
    const auto half = [&](int bit) { return (corner & bit) != 0 ? 0.5 : -0.5; };
    mesh.positions.push_back(centre + Vec3{half(1) * size.x, half(2) * size.y, half(4) * size.z});
  }
  for (const auto [a, b, c, d] : std::array<std::array<int, 4>, 6>{
           {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}}) {
    mesh.faces.push_back({{a}, {b}, {c}, {d}});
  }
  return mesh;
}

PolyMesh cylinder_solid(Vec3 from, Vec3 to, double radius) {
  const int sides = sides_for(radius);
  return revolved({{to}, {to, radius, sides}, {from, radius, sides}, {from}},
                  normalized(to - from));
}

PolyMesh capsule_solid(Vec3 from, Vec3 to, double radius) {
  const Vec3 axis = from == to ? Vec3{0, 1, 0} : normalized(to - from);
  const int sides = sides_for(radius);
  std::vector<Ring> rings;
  for (int step = 0; step <= sides / 2; ++step) {
    const Vec2 latitude = direction_at(2 * pi * step / sides);
    const int size = step % (sides / 2) == 0 ? 1 : parts_of(sides * latitude.y, 1, 6);
    const auto add = [&](Vec3 end) {
      rings.push_back({end + radius * latitude.x * axis, radius * latitude.y, size});
    };
    add(step <= sides / 4 ? to : from);
    if (step == sides / 4 && from != to) add(from);
  }
  return revolved(rings, axis);
}

}  // namespace muslin
