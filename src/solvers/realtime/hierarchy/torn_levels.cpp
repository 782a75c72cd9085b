#include "solvers/realtime/hierarchy/torn_levels.hpp"

#include <array>
#include <map>

#include "base/disjoint_sets.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

using Links = std::vector<std::array<int, 2>>;

/// A part of a node stores no more energy than the whole did, so it keeps the spring.
int add_copy(int node, Level& level) {
  level.springs.push_back(level.springs[node]);
  level.sources.push_back(level.sources[node]);
  if (!level.ties.empty()) level.ties.push_back(level.ties[node]);
  return count(level.springs) - 1;
}

/// Joins the corners of ties that go to the same suspect node, from one node or from linked ones.
DisjointSets joined_corners(const std::vector<Tie>& ties, const Links& links,
                            const std::vector<bool>& is_suspect) {
  DisjointSets sets(3 * count(ties));
  const auto join = [&](int a, int b) {
    for (int i = 0; i < 3; ++i) {
      for (int k = 0; k < 3 && is_suspect[ties[a].corners[i]]; ++k) {
        if (ties[a].corners[i] == ties[b].corners[k]) sets.join(3 * a + i, 3 * b + k);
      }
    }
  };
  for (int node = 0; node < count(ties); ++node) join(node, node);
  for (const auto [a, b] : links) join(a, b);
  return sets;
}

/// Splits the coarse nodes above those `torn` fine ones. Returns the ones that were split.
std::vector<int> split_above(const std::vector<int>& torn, const Links& links, Level& fine,
                             Level& coarse) {
  std::vector<bool> is_suspect(coarse.springs.size());
  for (const int node : torn) {
    for (const int corner : fine.ties[node].corners) is_suspect[corner] = true;
  }
  DisjointSets sets = joined_corners(fine.ties, links, is_suspect);
  std::vector<bool> is_taken(is_suspect.size());
  std::map<int, int> nodes;  // By set.
  std::vector<int> split;
  for (int i = 0; i < 3 * count(fine.ties); ++i) {
    int& corner = fine.ties[i / 3].corners[i % 3];
    if (!is_suspect[corner]) continue;
    const auto [place, is_new] = nodes.try_emplace(sets.find(i), corner);
    if (is_new && is_taken[corner]) {
      split.push_back(corner);
      place->second = add_copy(corner, coarse);
      coarse.sources.back() = fine.sources[i / 3];
    }
    is_taken[corner] = true;
    corner = place->second;
  }
  return split;
}

Links coarser_links(const Links& links, const std::vector<Tie>& ties) {
  Links coarser;
  const auto add = [&](int a, int b) {
    if (a != b) coarser.push_back({a, b});
  };
  for (const auto [a, b] : links) add(ties[a].corners[0], ties[b].corners[0]);
  for (const Tie& tie : ties) {
    for (int i = 1; i < 3; ++i) add(tie.corners[0], tie.corners[i]);
  }
  return coarser;
}

}  // namespace

std::vector<Level> torn_levels(std::vector<Level> levels, std::span<const int> originals,
                               std::span<const Triangle> triangles) {
  if (originals.empty()) return levels;
  std::vector<int> torn(originals.begin(), originals.end());
  for (const int original : originals) {
    const int copy = add_copy(original, levels[0]);
    levels[0].sources[copy] = copy;
  }
  Links links;
  for (const Triangle& triangle : triangles) {
    for (int i = 0; i < 3; ++i) links.push_back({triangle[i], triangle[next(i)]});
  }
  for (int level = 0; level + 1 < count(levels) && !torn.empty(); ++level) {
    torn = split_above(torn, links, levels[level], levels[level + 1]);
    links = coarser_links(links, levels[level].ties);
  }
  return levels;
}

}  // namespace muslin
