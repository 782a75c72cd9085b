#include "image/markers.hpp"
#include <algorithm>
#include "base/statistics.hpp"
#include "geometry/polygon.hpp"
#include "image/colour_image.hpp"
#include "image/region.hpp"

namespace muslin {
namespace {

using Quad = std::array<Vec2, 4>;

constexpr int search_size = 1400;  // px
constexpr double least_side = 16;  // px, at that size.

/// Black where a pixel is well below the mean around it.
Image dark_parts(const Image& image) {
  const int factor = shrink_factor(image, 16);
  const Image means = smoothed(shrunk(image, factor));
  Image result(image.width, image.height);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      result.row(y)[x] =
          image.row(y)[x] < 0.7 * level_at(means, Vec2{x + 0.5, y + 0.5} / factor) ? 0 : 255;
    }
  }
  return result;
}

std::optional<Quad> quad_of(std::span<const Vec2> outline) {
  const auto farthest = [&](const auto& measure) {
    return *std::ranges::max_element(outline, {}, measure);
  };
  const Vec2 middle = centroid(outline);
  const Vec2 a = farthest([&](Vec2 point) { return norm(point - middle); });
  const Vec2 c = farthest([&](Vec2 point) { return norm(point - a); });
  const Quad quad{a, farthest([&](Vec2 point) { return cross(point - a, c - a); }), c,
                  farthest([&](Vec2 point) { return cross(c - a, point - a); })};
  for (int i = 0; i < 4; ++i) {
    if (norm(quad[(i + 1) % 4] - quad[i]) < least_side) return std::nullopt;
  }
  if (std::abs(signed_area(outline) / signed_area(quad) - 1) > 0.1) return std::nullopt;
  return quad;
}

/// Two points of the line along which the level rises outward, within `reach` of a side.
std::array<Vec2, 2> fitted_side(const Image& image, Vec2 from, Vec2 to, double reach) {
  const Vec2 outward = Vec2{to.y - from.y, from.x - to.x} / norm(to - from);
  constexpr int stations = 33;
  constexpr int samples = 24;
  Vec2 offset;  // At the middle, and its slope.
  double leverage = 0;
  for (int i = 0; i < stations; ++i) {
    const double along = 0.8 * (i - (stations - 1) / 2.0) / stations;
    const auto level = [&](double out) {
      return level_at(image, lerp(from, to, 0.5 + along) + reach * out * outward);
    };
    double sum = 0;
    for (int k = 0; k < samples; ++k) sum += level((2 * k + 1.0) / samples - 1) / samples;
    const double white_share =
        std::clamp((sum - level(-1)) / std::max(level(1) - level(-1), 1.0), 0.0, 1.0);
    offset += reach * (1 - 2 * white_share) * Vec2{1.0 / stations, along};
    leverage += square(along);
  }
  const double lean = offset.y / leverage / 2;
  return {from + (offset.x - lean) * outward, to + (offset.x + lean) * outward};
}

Vec2 meeting_of(std::array<Vec2, 2> a, std::array<Vec2, 2> b) {
  return lerp(a[0], a[1], cross(b[0] - a[0], b[1] - b[0]) / cross(a[1] - a[0], b[1] - b[0]));
}

Quad refined(const Image& image, const Quad& quad) {
  const double reach = std::sqrt(std::abs(signed_area(quad))) / 16;
  std::array<std::array<Vec2, 2>, 4> sides;
  for (int i = 0; i < 4; ++i) sides[i] = fitted_side(image, quad[i], quad[(i + 1) % 4], reach);
  Quad result;
  for (int i = 0; i < 4; ++i) result[i] = meeting_of(sides[(i + 3) % 4], sides[i]);
  return result;
}

/// Row after row, if each cell is plainly black or white, the rim is black, and paper lies around.
std::optional<std::vector<bool>> cells_of(const Image& image, const Quad& quad, int size) {
  const auto level = [&](double column, double row) {
    return level_at(image, lerp(lerp(quad[0], quad[1], column / size),
                                lerp(quad[3], quad[2], column / size), row / size));
  };
  const double black = level(0.5, 0.5);
  const double white = level(-0.4, size / 2.0);
  if (white - black < 30) return std::nullopt;
  std::vector<bool> cells;
  for (int i = 0; i < size * size; ++i) {
    const auto [row, column] = std::div(i, size);
    int whites = 0;
    for (const Vec2 at : {Vec2{0.3, 0.3}, Vec2{0.7, 0.3}, Vec2{0.3, 0.7}, Vec2{0.7, 0.7}}) {
      whites += static_cast<int>(2 * level(column + at.x, row + at.y) > black + white);
    }
    const bool is_rim = row % (size - 1) == 0 || column % (size - 1) == 0;
    if (whites != 0 && (is_rim || whites != 4)) return std::nullopt;
    cells.push_back(whites == 4);
  }
  if (std::count(cells.begin(), cells.end(), true) == 0) return std::nullopt;
  return cells;
}

std::optional<int> number_of(const Image& image, Quad quad) {
  for (int turn = 0; turn < 4; ++turn) {
    std::rotate(quad.begin(), quad.begin() + 1, quad.end());
    const std::optional<std::vector<bool>> cells = cells_of(image, quad, 7);
    if (!cells) continue;
    int number = 0;
    for (int row = 1; row <= 5; ++row) {
      number = 4 * number + 2 * static_cast<int>((*cells)[7 * row + 2]) +
               static_cast<int>((*cells)[7 * row + 4]);
    }
    bool agrees = true;
    for (int i = 0; i < 49; ++i) {
      agrees = agrees && (*cells)[i] == is_white_cell(number, i % 7, i / 7);
    }
    if (agrees) return number;
  }
  return std::nullopt;
}

}  // namespace

bool is_white_cell(int number, int column, int row) {
  if (column % 6 == 0 || row % 6 == 0) return false;
  constexpr std::array words{0b10000, 0b10111, 0b01001, 0b01110};  // Each row holds two bits.
  return (words[number >> 2 * (5 - row) & 3] >> (5 - column) & 1) != 0;
}

std::vector<Marker> find_markers(const Image& image) {
  const int factor = shrink_factor(image, search_size);
  const Image dark = dark_parts(shrunk(image, factor));
  std::vector<Marker> markers;
  for (const Region& region : all_regions(dark, 128)) {
    if (region.touches_frame || region.area < square(least_side) / 2) continue;
    std::optional<Quad> quad = quad_of(trace(dark, region));
    if (!quad) continue;
    for (Vec2& corner : *quad) corner = factor * corner;
    const Quad corners = refined(image, refined(image, *quad));
    if (!std::isfinite(signed_area(corners))) continue;
    if (std::ranges::any_of(std::array{6, 7, 8, 9},
                            [&](int size) { return cells_of(image, corners, size).has_value(); })) {
      markers.push_back({corners, number_of(image, corners)});
    }
  }
  return markers;
}

}  // namespace muslin
