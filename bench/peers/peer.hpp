// What the programs that run another engine share: the scene, the clock and the output.
#pragma once

#include <array>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace peer {

inline constexpr int frames = 120;
inline constexpr float frame_time = 1.0F / 60;
inline constexpr float weight = 0.2F;  // kg/m2
inline constexpr float sphere_radius = 0.25F;
inline constexpr float friction = 0.5F;

using Point = std::array<float, 3>;

/// A level square of 1 m. It hangs by its first row of vertices, or falls on a sphere.
struct Job {
  Job(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    if (argc != 6) throw std::runtime_error("usage: hang|sphere SIDE THREADS EFFORT OUTPUT");
    hangs = words[1] == "hang";
    side = std::stoi(words[2]);
    threads = std::stoi(words[3]);
    effort = std::stoi(words[4]);
    output = words[5];
    const float spacing = 1.0F / (side - 1);
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) {
        const int own = row * side + column;
        points.push_back({column * spacing - 0.5F, 0.55F, 0.5F - row * spacing});
        inverse_masses.push_back(hangs && row == 0 ? 0 : side * side / weight);
        if (row == 0 || column == 0) continue;
        triangles.push_back({own - side - 1, own - side, own});
        triangles.push_back({own - side - 1, own, own - 1});
      }
    }
  }

  bool hangs = true;
  int side = 0;  ///< Vertices.
  int threads = 1;
  int effort = 1;  ///< Substeps, or steps and iterations.
  std::string output;
  std::vector<Point> points;
  std::vector<float> inverse_masses;
  std::vector<std::array<int, 3>> triangles;
};

/// Prints the seconds spent in `step`, and writes each frame's points as floats.
void run(const Job& job, const auto& step, const auto& point_at) {
  std::ofstream out(job.output, std::ios::binary);
  std::chrono::duration<double> spent{};
  for (int frame = 0; frame <= frames; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    if (frame > 0) step();
    spent += std::chrono::steady_clock::now() - start;
    for (int vertex = 0; vertex < job.side * job.side; ++vertex) {
      const Point point = point_at(vertex);
      out.write(reinterpret_cast<const char*>(point.data()), sizeof(point));
    }
  }
  std::printf("step_seconds %f\n", spent.count());
}

/// A program's main function.
inline int guarded(int argc, char** argv, void (*simulate)(const Job&)) {
  try {
    simulate(Job(argc, argv));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

}  // namespace peer
