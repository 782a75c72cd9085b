#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace muslin {

/// Linear, with the primaries of sRGB.
struct Rgb {
  float r = 0;
  float g = 0;
  float b = 0;
  bool operator==(const Rgb&) const = default;
};

constexpr Rgb grey(float level) { return {level, level, level}; }
constexpr Rgb operator+(Rgb a, Rgb b) { return {a.r + b.r, a.g + b.g, a.b + b.b}; }
constexpr Rgb operator*(Rgb a, Rgb b) { return {a.r * b.r, a.g * b.g, a.b * b.b}; }
constexpr Rgb operator*(float scale, Rgb a) { return grey(scale) * a; }
constexpr Rgb& operator+=(Rgb& a, Rgb b) { return a = a + b; }
constexpr Rgb lerp(Rgb a, Rgb b, float share) { return (1 - share) * a + share * b; }
constexpr float luminance(Rgb a) { return 0.2126F * a.r + 0.7152F * a.g + 0.0722F * a.b; }
constexpr float brightest(Rgb a) { return std::max({a.r, a.g, a.b}); }
constexpr Rgb each(Rgb a, const auto& change) { return {change(a.r), change(a.g), change(a.b)}; }

// The transfer curve of IEC 61966-2-1.
inline float from_srgb(float level) {
  return level <= 0.04045F ? level / 12.92F : std::pow((level + 0.055F) / 1.055F, 2.4F);
}
inline float to_srgb(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

/// From 0xRRGGBB in sRGB.
inline Rgb hex_colour(std::uint32_t hex) {
  const auto part = [&](int shift) {
    return from_srgb(static_cast<float>(hex >> shift & 255) / 255);
  };
  return {part(16), part(8), part(0)};
}

/// From 0 to 1, in 16 bits a channel.
using PackedRgb = std::array<std::uint16_t, 3>;

inline PackedRgb pack(Rgb colour) {
  // Adding 2^23 rounds, and leaves the whole number in the low bits.
  const auto part = [](float level) {
    return static_cast<std::uint16_t>(
        std::bit_cast<std::uint32_t>(std::clamp(level, 0.0F, 1.0F) * 65535 + 0x1p23F));
  };
  return {part(colour.r), part(colour.g), part(colour.b)};
}

constexpr Rgb unpack(PackedRgb colour) {
  return (1.0F / 65535) * Rgb{static_cast<float>(colour[0]), static_cast<float>(colour[1]),
                              static_cast<float>(colour[2])};
}

}  // namespace muslin
