// A curtain in a program's own loop: a ball passes under it and lifts it.

#include <cstdio>

#include "muslin/realtime.hpp"

int main() {
  constexpr int side = 41;  // Vertices, over a metre.
  muslin::ClothSetup setup{
      .fabric = {.weight = 0.2, .stretch = {2000, 2000, 30}, .bending = {9e-6, 9e-6}},
      .colliders = {{.shape = muslin::Sphere{.center = {0.5, -0.8, -0.4}, .radius = 0.2}}}};
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    const int column = i % side;
    setup.mesh.positions.push_back({column / (side - 1.0), -row / (side - 1.0), 0});
    if (row == 0) setup.pins.push_back(i);
    if (row == 0 || column == 0) continue;
    setup.mesh.triangles.push_back({i - side - 1, i - 1, i});
    setup.mesh.triangles.push_back({i - side - 1, i, i - side});
  }

  muslin::RealtimeCloth cloth(setup);
  const std::span<const muslin::Float3> positions = cloth.positions();  // Ready for a GPU buffer.
  const muslin::Float3& hem = positions[side * side - side / 2 - 1];
  for (int frame = 1; frame <= 90; ++frame) {
    cloth.move_collider(0, {0, 0, frame / 60.0});
    cloth.step(1.0 / 60);
    if (frame % 15 == 0) std::printf("%.2f s: hem at y %.2f, z %.2f\n", frame / 60.0, hem.y, hem.z);
  }
}
