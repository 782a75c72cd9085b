#include "image/region.hpp"

#include <algorithm>
#include <array>

#include "base/math.hpp"

namespace muslin {
namespace {

/// Dark pixels from `begin` up to `end` in one row, as a node of a union-find forest.
struct Run {
  int y = 0;
  int begin = 0;
  int end = 0;
  int parent = 0;
};

int root_of(std::vector<Run>& runs, int run) {
  while (runs[run].parent != run) run = runs[run].parent = runs[runs[run].parent].parent;
  return run;
}

/// Each root is the first run of its region.
std::vector<Run> connected_runs(const Image& image, double threshold) {
  const auto is_dark = [limit = static_cast<int>(std::ceil(threshold))](int level) {
    return level < limit;
  };
  std::vector<Run> runs;
  int above = 0;
  for (int y = 0; y < image.height; ++y) {
    const int row_start = count(runs);
    const std::uint8_t* row = image.row(y);
    const std::uint8_t* row_end = row + image.width;
    for (const std::uint8_t* end = row;;) {
      const std::uint8_t* begin = std::find_if(end, row_end, is_dark);
      if (begin == row_end) break;
      end = std::find_if_not(begin, row_end, is_dark);
      const Run run{y, static_cast<int>(begin - row), static_cast<int>(end - row), count(runs)};
      runs.push_back(run);
      while (above < row_start && runs[above].end <= run.begin) ++above;
      for (int other = above; other < row_start && runs[other].begin < run.end; ++other) {
        const int a = root_of(runs, other);
        const int b = root_of(runs, run.parent);
        runs[std::max(a, b)].parent = std::min(a, b);
      }
    }
    above = row_start;
  }
  return runs;
}

void add_run(const Run& run, const Image& image, Region& region) {
  region.area += run.end - run.begin;
  region.touches_frame |=
      run.y == 0 || run.y == image.height - 1 || run.begin == 0 || run.end == image.width;
}

/// The integral from 0 of (x (1 - x))^2, which weighs the middle of the picture most.
double weight_up_to(double x) { return x * x * x * (1.0 / 3 - x / 2 + x * x / 5); }

}  // namespace

Region central_region(const Image& image, double threshold) {
  std::vector<Run> runs = connected_runs(image, threshold);
  Region region{.threshold = threshold};
  if (runs.empty()) return region;

  std::vector<double> weights(runs.size());
  for (int i = 0; i < count(runs); ++i) {
    const double y = (runs[i].y + 0.5) / image.height;
    weights[root_of(runs, i)] +=
        square(y * (1 - y)) * (weight_up_to(1.0 * runs[i].end / image.width) -
                               weight_up_to(1.0 * runs[i].begin / image.width));
  }
  const int best = static_cast<int>(std::ranges::max_element(weights) - weights.begin());
  region.first_x = runs[best].begin;
  region.first_y = runs[best].y;
  for (int i = best; i < count(runs); ++i) {
    if (root_of(runs, i) == best) add_run(runs[i], image, region);
  }
  return region;
}

std::vector<Region> all_regions(const Image& image, double threshold) {
  std::vector<Run> runs = connected_runs(image, threshold);
  std::vector<Region> regions;
  std::vector<int> places(runs.size());
  for (int i = 0; i < count(runs); ++i) {
    if (root_of(runs, i) == i) {
      places[i] = count(regions);
      regions.push_back({.threshold = threshold, .first_x = runs[i].begin, .first_y = runs[i].y});
    }
    add_run(runs[i], image, regions[places[root_of(runs, i)]]);
  }
  return regions;
}

std::vector<Vec2> trace(const Image& image, const Region& region) {
  struct Pixel {
    int x = 0;
    int y = 0;
    bool operator==(const Pixel&) const = default;
    Pixel operator+(Pixel other) const { return {x + other.x, y + other.y}; }
  };
  const auto level = [&](Pixel pixel) -> double { return image.row(pixel.y)[pixel.x]; };
  const auto is_inside = [&](Pixel pixel) { return level(pixel) < region.threshold; };

  // Follows the cracks between an inside pixel and its neighbour outside.
  const Pixel start{region.first_x, region.first_y};
  const Pixel up{0, -1};
  Pixel inside = start;
  Pixel outward = up;
  std::vector<Vec2> outline;
  do {
    const double share =
        (region.threshold - level(inside)) / (level(inside + outward) - level(inside));
    outline.push_back({inside.x + 0.5 + share * outward.x, inside.y + 0.5 + share * outward.y});
    const Pixel ahead{-outward.y, outward.x};
    if (!is_inside(inside + ahead)) {
      outward = ahead;
    } else if (!is_inside(inside + ahead + outward)) {
      inside = inside + ahead;
    } else {
      inside = inside + ahead + outward;
      outward = {-ahead.x, -ahead.y};
    }
  } while (inside != start || outward != up);
  return outline;
}

}  // namespace muslin
