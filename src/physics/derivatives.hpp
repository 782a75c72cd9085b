#pragma once

#include <array>
#include <span>
#include <vector>

#include <map>
#include "physics/unknowns.hpp"

namespace muslin {

/// The unknowns of a triangle's three vertices, and the entries of their Hessian's lower triangle.
inline constexpr int element_size = 3 * vertex_size;
inline constexpr int element_hessian_size = element_size * (element_size + 1) / 2;

/// Where a triangle's unknowns lie in a change of pose.
std::array<int, element_size> unknowns_of(const Triangle& triangle);

/// A symmetric matrix over a change of pose, as a sum of parts of six shapes.
struct Hessian {
  /// A stiffness between two points, each of which is a weighted sum of corners.
  struct Coupling {
    std::array<int, 4> vertices{};  ///< Of the pose; -1 for a corner that is not in it.
    std::array<double, 4> weights{};
    Mat3 stiffness{};  ///< N/m
  };
  /// stiffness * direction * direction^T, which may join every vertex to every other.
  struct RankOne {
    std::span<const double> direction;
    double stiffness = 0;
  };

  std::vector<double> triangles;  ///< Each one's lower triangle, in the order of unknowns_of().
  std::vector<Mat3> vertices;     ///< Over each one's position.
  std::vector<double> diagonal;
  std::vector<Coupling> couplings;
  std::vector<RankOne> rank_ones;
  /// Between the positions of a later node and an earlier one.
  std::map<std::pair<int, int>, Mat3> blocks;
};

/// How the position of a node in a pose counts in a vector, such as a contact's separation.
struct Link {
  int node = 0;
  Mat3 map{};
};

/// An energy, and its derivatives by a change of pose.
struct Derivatives {
  /// Zeroes them for a pose of that mesh, but for the triangles' blocks: ElasticTerm sets those, so
  /// is first.
  void reset(const Mesh& mesh, const Pose& pose);

  /// Adds the derivatives of an energy by a vector that is a sum of links. What the `others` give
  /// among themselves is left out.
  void add_linked(std::span<const Link> links, std::span<const Link> others, Vec3 by_vector,
                  const Mat3& stiffness);

  double energy = 0;  ///< J
  std::vector<double> gradient;
  Hessian hessian;
};

/// The share that a Hessian keeps of its indefinite parts other than compression. It falls late as
/// the regularisation rises to 1, since compression is the usual cause of trouble.
constexpr double indefinite_share(double regularisation) {
  return regularisation < 1 ? 1 - square(regularisation) : 0;
}

/// Adds to a packed lower triangle the part of a block that lies in it. The block's first entry is
/// at that row and column.
void add_block(const Mat3& block, int row, int column, std::span<double> values);

}  // namespace muslin
