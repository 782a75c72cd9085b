#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/math.hpp"
#include "geometry/motion.hpp"

namespace muslin {

/// Scales along the axes, turns by a quaternion (x, y, z, w), and shifts.
Affine placement(const std::vector<double>& shift, const std::vector<double>& turn,
                 const std::vector<double>& scale);

/// Along the shorter arc for a quaternion, and otherwise straight.
std::vector<double> interpolated(std::vector<double> a, const std::vector<double>& b, double share,
                                 bool is_rotation);

/// A hierarchy of animated nodes that moves the vertices of a mesh, as in glTF 2.0.
struct Skeleton {
  enum Path { translation, rotation, scale, weights };

  /// Numbers that change with time.
  struct Track {
    enum class Blend { linear, step, cubic };
    std::vector<double> rest;
    std::vector<double> times;
    std::vector<double> values;  ///< Key after key; a cubic key has a slope before and after.
    Blend blend = Blend::linear;
  };

  struct Node {
    int parent = -1;
    std::optional<Affine> matrix;
    std::array<Track, 4> tracks{{{{0, 0, 0}}, {{0, 0, 0, 1}}, {{1, 1, 1}}, {}}};  ///< By Path.
  };

  struct Joint {
    int node = 0;
    Affine from_mesh;
  };

  struct Influence {
    int joint = 0;
    double weight = 1;
  };

  /// Vertices that hang on one node.
  struct Part {
    int node = 0;
    std::vector<Vec3> positions;
    std::vector<std::vector<Vec3>> morphs;  ///< Offsets, weighted by the node's weights.
    std::vector<Joint> joints;
    std::vector<std::vector<Influence>> influences;  ///< By vertex.
  };

  std::vector<Node> nodes;  ///< Without cycles.
  std::vector<Part> parts;
};

/// The time of the last key; 0 without animation.
double duration(const Skeleton& skeleton);

/// Every part's vertices at a time. With a `share` below 1, the joints lie that far from rest.
std::vector<Vec3> posed(const Skeleton& skeleton, double time, double share = 1);

}  // namespace muslin
