#pragma once

#include "muslin/vector.hpp"

namespace muslin {

// The shapes that a collider can have besides a mesh and a Sphere, in metres.

/// All that lies behind it is inside.
struct Plane {
  Vec3 point;
  Vec3 normal{0, 1, 0};
};

struct Box {
  Vec3 center;
  Vec3 size;
};

struct Cylinder {
  Vec3 from;
  Vec3 to;
  double radius = 0;
};

/// All that lies within the radius of a segment.
struct Capsule {
  Vec3 from;
  Vec3 to;
  double radius = 0;
};

}  // namespace muslin
