#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "geometry/editable_mesh.hpp"
#include "geometry/triangle.hpp"
#include "solvers/realtime/hierarchy/bend.hpp"

namespace muslin {
namespace {

constexpr int enough_neighbours = 6;  // One more than a quadric needs.
constexpr int most_neighbours = 10;
constexpr double least_trust = 0.04;
constexpr double ridge = 2e-4;  // Keeps at zero a curvature that the neighbours cannot show.

constexpr int unknowns = 5;  // Three curvatures, then two slopes.
using Row = std::array<double, unknowns>;

/// Gauss-Jordan, for a positive definite matrix.
std::array<Row, unknowns> inverted(std::array<Row, unknowns> matrix) {
  for (int pivot = 0; pivot < unknowns; ++pivot) {
    const double scale = 1 / std::exchange(matrix[pivot][pivot], 1.0);
    for (double& entry : matrix[pivot]) entry *= scale;
    for (int row = 0; row < unknowns; ++row) {
      if (row == pivot) continue;
      const double factor = std::exchange(matrix[row][pivot], 0.0);
      for (int i = 0; i < unknowns; ++i) matrix[row][i] -= factor * matrix[pivot][i];
    }
  }
  return matrix;
}

/// Fits a quadric by least squares. Unlike a hinge's angle, its curvature is right in every
/// direction on any mesh.
class BendFitter {
 public:
  explicit BendFitter(const Level& level) : level_(level), mesh_(level.mesh) {}

  [[nodiscard]] std::optional<Bend> fit(int centre) const {
    const std::optional<Triangle> clamp = clamp_at(centre);
    std::vector<int> others = neighbours_of(centre, clamp.has_value());
    if (others.size() < 2) return std::nullopt;
    const std::array<int, 4> cross_arms =
        clamp ? std::array{(*clamp)[1], (*clamp)[0], (*clamp)[2], (*clamp)[0]}
              : arms_among(centre, others);
    Bend bend{.centre = centre};
    bend.terms.reserve(others.size() + 3);
    for (const int arm : cross_arms) bend.terms.push_back({arm});
    const Vec3 first = level_.rest[cross_arms[0]] - level_.rest[cross_arms[1]];
    const Vec3 second = level_.rest[cross_arms[2]] - level_.rest[cross_arms[3]];
    const Vec3 area = cross(first, second);
    if (norm(area) <= 1e-3 * norm(first) * norm(second)) return std::nullopt;

    const Level::Particle& particle = level_.particles[centre];
    const RestFrame at_rest(particle.properties.prestrain, normalized(area), particle.warp);
    add_curvatures(others, at_rest, clamp.has_value(), bend);
    // What the fit leaves of a slope is taken off along the arms, so that a turn costs nothing.
    const std::array duals{cross(second, area) / dot(area, area),
                           cross(area, first) / dot(area, area)};
    const std::array leftovers{sums_along(bend, duals[0]), sums_along(bend, duals[1])};
    for (int i = 0; i < 4; ++i) bend.terms[i].weights += (i % 2 == 0 ? -1 : 1) * leftovers[i / 2];
    bend.arms_area = at_rest.area_ratio() * norm(area);
    bend.rest = (1 - particle.properties.flatness) * at_rest.height_ratio() *
                sums_along(bend, normalized(area));
    add_laws(area, bend);
    return bend;
  }

 private:
  void add_laws(Vec3 normal, Bend& bend) const {
    const Level::Particle& particle = level_.particles[bend.centre];
    std::array<double, 2> scales{};  // From a curvature to its sum.
    for (int k = 0; k < 2; ++k) {
      scales[k] = std::sqrt(particle.area * component(particle.properties.rigidity, k));
      const Law& law = level_.materials[particle.material].laws[mode::weft_bending + k];
      bend.springs[k] = rescaled(part_of(law, {0, INFINITY}), scales[k], scales[k]);
    }
    const Vec2 curl =
        std::copysign(1.0, dot(normal, face_at(bend.centre))) * particle.properties.curl;
    bend.rest += {scales[0] * curl.x, scales[1] * curl.y, 0};
  }

  /// A normal on the side of its first triangle's face.
  [[nodiscard]] Vec3 face_at(int centre) const {
    Vec3 normal;
    for (const int index : mesh_.triangles_at(centre)) {
      const Vec3 area = area_vector(gather(level_.mesh.positions, mesh_.triangle(index)));
      normal += (dot(normal, area) < 0 ? -1 : 1) * area;
    }
    return normal;
  }

  [[nodiscard]] std::optional<Triangle> clamp_at(int centre) const {
    std::optional<Triangle> best;
    double largest = 0;
    for (const int index : mesh_.triangles_at(centre)) {
      const Triangle& triangle = mesh_.triangle(index);
      if (!level_.particles[centre].clamped || !is_clamped(level_, triangle)) continue;
      const double area = norm(area_vector(gather(level_.rest, triangle)));
      if (area <= largest) continue;
      largest = area;
      best = triangle;
    }
    return best;
  }

  /// Those of its triangles; if they are too few, those across their far edges too.
  [[nodiscard]] std::vector<int> neighbours_of(int centre, bool clamped) const {
    std::vector<int> found;
    found.reserve(most_neighbours);
    const auto add = [&](int vertex) {
      const bool is_new = vertex != centre && std::ranges::count(found, vertex) == 0;
      if (is_new && offset(centre, vertex) != Vec3{}) found.push_back(vertex);
    };
    for (const int index : mesh_.triangles_at(centre)) {
      if (clamped && is_clamped(level_, mesh_.triangle(index))) continue;
      std::ranges::for_each(mesh_.triangle(index), add);
    }
    if (count(found) < enough_neighbours && !clamped) {
      for (const int index : mesh_.triangles_at(centre)) {
        const Triangle& triangle = mesh_.triangle(index);
        const int own = std::ranges::find(triangle, centre) - triangle.begin();
        std::ranges::for_each(mesh_.wings(triangle[next(own)], triangle[previous(own)]), add);
      }
    }
    if (count(found) > most_neighbours) {
      sort_around(centre, found);
      for (int i = 0; i < most_neighbours; ++i) {
        found[i] = found[i * found.size() / most_neighbours];
      }
      found.resize(most_neighbours);
    }
    return found;
  }

  void sort_around(int centre, std::vector<int>& vertices) const {
    const auto axes = perpendiculars(normalized(face_at(centre)));
    std::vector<std::pair<double, int>> angles;
    angles.reserve(vertices.size());
    for (const int vertex : vertices) {
      const Vec3 away = offset(centre, vertex);
      angles.emplace_back(std::atan2(dot(away, axes[1]), dot(away, axes[0])), vertex);
    }
    std::ranges::sort(angles);
    std::ranges::transform(angles, vertices.begin(), &std::pair<double, int>::second);
  }

  /// Two chords that cross near the centre.
  [[nodiscard]] std::array<int, 4> arms_among(int centre, std::vector<int>& others) const {
    const int size = count(others);
    if (size == 2) return {others[0], centre, others[1], centre};
    if (size == 3) return {others[0], others[2], others[1], others[2]};
    sort_around(centre, others);
    return {others[0], others[size / 2], others[size / 4], others[size / 4 + size / 2]};
  }

  /// Little, if another neighbour lies between, as beside a grid's diagonal. Trusting that as much
  /// as the near ones would average a zigzag away and leave it limp.
  [[nodiscard]] double trust_in(int centre, int neighbour, const std::vector<int>& others) const {
    double cosine = 1;
    for (const int other : others) {
      const double lengths = norm(offset(other, centre)) * norm(offset(other, neighbour));
      if (lengths == 0) continue;
      cosine = std::min(cosine, dot(offset(other, centre), offset(other, neighbour)) / lengths);
    }
    return std::max(cosine, least_trust);
  }

  /// A clamp sets the slope, so only the curvatures are fitted there.
  void add_curvatures(const std::vector<int>& others, const RestFrame& at_rest, bool clamped,
                      Bend& bend) const {
    const Level::Particle& particle = level_.particles[bend.centre];
    std::vector<Row> rows;  // Times their trust.
    rows.reserve(others.size());
    std::array<Row, unknowns> products{};
    for (const int other : others) {
      const Vec3 away = at_rest(offset(bend.centre, other));
      const Vec2 seen = Vec2{away.x, away.y} / norm(away);
      const Vec2 unfolded = seen / std::max(norm(seen), 0.1);
      const Vec2 slope = (clamped ? 0 : 1 / norm(away)) * seen;
      const Row row{square(unfolded.x) / 2, square(unfolded.y) / 2, unfolded.x * unfolded.y,
                    slope.x, slope.y};
      const double trust = trust_in(bend.centre, other, others);
      Row& trusted = rows.emplace_back();
      for (int i = 0; i < unknowns; ++i) {
        trusted[i] = trust * row[i];
        for (int k = 0; k < unknowns; ++k) products[i][k] += trusted[i] * row[k];
      }
    }
    for (int i = 0; i < unknowns; ++i) products[i][i] += i < 3 ? ridge : 1e-6;
    const auto inverse = inverted(products);
    for (int j = 0; j < count(others); ++j) {
      std::array<double, 3> weights{};
      for (int k = 0; k < 3; ++k) {
        for (int i = 0; i < unknowns; ++i) weights[k] += inverse[k][i] * rows[j][i];
        weights[k] *= std::sqrt(particle.area * component(particle.properties.rigidity, k)) /
                      square(norm(at_rest(offset(bend.centre, others[j]))));
      }
      add_term(bend, others[j], {weights[0], weights[1], weights[2]});
      add_term(bend, bend.centre, {-weights[0], -weights[1], -weights[2]});
    }
  }

  static void add_term(Bend& bend, int particle, Vec3 weights) {
    const auto term = std::ranges::find(bend.terms, particle, &Bend::Term::particle);
    (term == bend.terms.end() ? bend.terms.emplace_back(Bend::Term{particle}) : *term).weights +=
        weights;
  }

  [[nodiscard]] Vec3 sums_along(const Bend& bend, Vec3 direction) const {
    Vec3 sums;
    for (const auto& [particle, weights] : bend.terms) {
      sums += dot(offset(bend.centre, particle), direction) * weights;
    }
    return sums;
  }

  [[nodiscard]] Vec3 offset(int from, int to) const { return level_.rest[to] - level_.rest[from]; }

  const Level& level_;
  EditableMesh mesh_;
};

}  // namespace

std::vector<Bend> fit_bends(const Level& level) {
  const BendFitter fitter(level);
  std::vector<Bend> bends(level.particles.size());
  constexpr int grain = 256;
  parallel_for(count(bends), grain, [&](int centre) {
    if (level.particles[centre].area > 0) bends[centre] = fitter.fit(centre).value_or(Bend());
  });
  std::erase_if(bends, [](const Bend& bend) { return bend.terms.empty(); });
  return bends;
}

}  // namespace muslin
