#pragma once

namespace muslin {

struct Vec2 {
  double x = 0;
  double y = 0;

  bool operator==(const Vec2&) const = default;
};

/// Y is up.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vec3&) const = default;
};

/// A vector in single precision that fills a 128-bit register.
struct alignas(16) Float3 {
  float x = 0;
  float y = 0;
  float z = 0;
  float unused = 0;

  bool operator==(const Float3&) const = default;
};

struct Sphere {
  Vec3 center;
  double radius = 0;
};

}  // namespace muslin
