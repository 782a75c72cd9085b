#include "model/tearing/cracks.hpp"

#include <algorithm>
#include <set>

#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

// In triangles. Under a far higher load, a smaller piece is better than cloth that will not part.
constexpr int smallest_piece = 16;
constexpr int smallest_forced_piece = 3;
constexpr double forcing_load = 2;
constexpr double least_forward = 0.05;  // The cosine between an edge and the way that a tear runs.
// The loads are those from before the tear, so they cannot steer it far round a bend.
constexpr double least_straightness = 0.7;
constexpr double most_easing = 3;

constexpr int shielded_rings = 3;
constexpr int most_attempts = 200;

class CrackPropagator {
 public:
  CrackPropagator(const Model& model, const Pose& pose, const TearLoads& loads, Ripper& ripper)
      : model_(model),
        points_(pose.positions),
        loads_(loads),

        ripper_(ripper),
        first_copy_(count(points_)),
        pieces_(pieces_of(model_.mesh)) {
    // Both lips of a tear through a pin would stay pinned, so tears run beside them.
    for (const Pin& pin : model.pins) {
      if (std::isinf(pin.release)) shielded_.insert(pin.vertices.begin(), pin.vertices.end());
    }
  }

  /// A tear relieves the cloth around it, but only the next step will show that. So each piece gets
  /// one new tear at most, and none if an old one runs.
  int run() {
    int started = 0;
    int attempts = 0;
    std::set<int> relieved;
    for (const int vertex : overloaded()) {
      if (shielded_.contains(vertex)) continue;
      if (++attempts > most_attempts) break;
      const std::optional<int> tip = tip_near(vertex);
      if (tip && rip(path_from_tip(*tip), loads_.at(vertex))) {
        relieved.insert(pieces_[vertex]);
      } else if (!relieved.contains(pieces_[vertex]) && rip(new_path(vertex), loads_.at(vertex))) {
        relieved.insert(pieces_[vertex]);
        started += touches_old_tear(vertex) ? 0 : 1;
      }
    }
    return started;
  }

 private:
  struct Seam {
    int end = -1;
    double load = 0;
  };

  /// The vertices at a load of 1 or more, the most loaded first.
  [[nodiscard]] std::vector<int> overloaded() const {
    std::vector<double> loads(first_copy_);
    for (int vertex = 0; vertex < first_copy_; ++vertex) loads[vertex] = loads_.at(vertex);
    for (int i = 0; i < 3 * count(model_.mesh.triangles); ++i) {
      const double load = loads_.on_seam(i / 3, i % 3);
      for (const int end : {next(i % 3), previous(i % 3)}) {
        double& own = loads[model_.mesh.triangles[i / 3][end]];
        own = std::max(own, load);
      }
    }
    std::vector<int> found;
    for (int vertex = 0; vertex < first_copy_; ++vertex) {
      if (loads[vertex] >= 1) found.push_back(vertex);
    }
    std::ranges::stable_sort(found, std::greater(), [&](int vertex) { return loads[vertex]; });
    return found;
  }

  /// The vertices within so many edges, the nearest first.
  [[nodiscard]] std::vector<int> around(int vertex, int rings) const {
    std::vector found{vertex};
    for (int done = 0; rings > 0; --rings) {
      for (const int end = count(found); done < end; ++done) {
        for (const int index : ripper_.triangles_at(found[done])) {
          for (const int other : ripper_.triangle(index)) {
            if (std::ranges::count(found, other) == 0) found.push_back(other);
          }
        }
      }
    }
    return found;
  }

  /// Whether a vertex is the tip of a tear, where its two lips meet.
  [[nodiscard]] bool is_tip(int vertex) const {
    const std::vector<int> lips = ripper_.border_neighbours(vertex);
    return lips.size() == 2 && ripper_.origin(lips[0]) == ripper_.origin(lips[1]);
  }

  [[nodiscard]] std::optional<int> tip_near(int vertex) const {
    for (const int other : around(vertex, 2)) {
      if (other < first_copy_ && !shielded_.contains(other) && is_tip(other)) return other;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool touches_old_tear(int vertex) const {
    return std::ranges::any_of(around(vertex, shielded_rings), [&](int other) {
      return other < first_copy_ && ripper_.origin(other) != other;
    });
  }

  [[nodiscard]] Vec3 edge(int from, int to) const { return points_[to] - points_[from]; }

  [[nodiscard]] Vec3 normal_at(int vertex) const {
    Vec3 sum;
    for (const int index : ripper_.triangles_at(vertex)) {
      const Vec3 area = area_vector(gather(points_, model_.mesh.triangles[index]));
      sum += (dot(sum, area) < 0 ? -1 : 1) * area;
    }
    return normalized(sum);
  }

  /// Across the largest load, taken over two rings so that the last zigzag hardly turns it.
  [[nodiscard]] Vec3 across_load(int vertex) const {
    Mat3 sum{};
    for (const int other : around(vertex, 1)) {
      for (const int index : ripper_.triangles_at(other)) sum = sum + loads_.tensor(index);
    }
    const auto [u, v] = perpendiculars(normal_at(vertex));
    const Vec2 along =
        direction_at(std::atan2(2 * dot(u, sum * v), dot(u, sum * u) - dot(v, sum * v)) / 2);
    return along.x * v - along.y * u;
  }

  /// The most loaded seam that leads on from a vertex in that direction; in any direction, if that
  /// is zero.
  [[nodiscard]] Seam seam_from(int vertex, Vec3 way) const {
    Seam best;
    for (const int other : ripper_.inner_neighbours(vertex)) {
      if (other >= first_copy_ || dot(normalized(edge(vertex, other)), way) < -0.1) continue;
      for (const int index : ripper_.triangles_on(vertex, other)) {
        const Triangle& own = ripper_.triangle(index);
        const auto is_opposite = [&](int corner) { return corner != vertex && corner != other; };
        const double load =
            loads_.on_seam(index, std::ranges::find_if(own, is_opposite) - own.begin());
        if (load > best.load) best = {other, load};
      }
    }
    return best;
  }

  /// Whether the vertex lies on a border that runs nearly that way.
  [[nodiscard]] bool grazes_border(int vertex, Vec3 way) const {
    const std::vector<int> ends = ripper_.border_neighbours(vertex);
    if (ends.size() != 2 || std::ranges::max(ends) >= first_copy_ || is_tip(vertex)) return false;
    return std::abs(dot(normalized(edge(ends[0], ends[1])), way)) > 0.85;
  }

  /// The edge that keeps the tear nearest to its line, from which it is `astray` already.
  [[nodiscard]] int best_step(int vertex, Vec3 way, Vec3 astray) const {
    int best = -1;
    double least = INFINITY;
    for (const int other : ripper_.inner_neighbours(vertex)) {
      if (other >= first_copy_ || shielded_.contains(other)) continue;
      const Vec3 step = edge(vertex, other);
      const double offset =
          norm(reject(astray + step, way)) + (grazes_border(other, way) ? 10 * norm(step) : 0);
      const double miss = offset / std::sqrt(dot(step, way));
      if (dot(step, way) < least_forward * norm(step) || miss >= least) continue;
      best = other;
      least = miss;
    }
    return best;
  }

  /// A longer tear needs less load to run, by the root of its length (Griffith 1921).
  void extend(std::vector<int>& path, Vec3 way) const {
    Vec3 astray;
    Vec3 first_way;
    for (int steps = 0;; ++steps) {
      const int vertex = path.back();

      const Seam seam = seam_from(vertex, way);
      if (steps > 0 &&
          (std::max(loads_.at(vertex), seam.load) * std::min(std::sqrt(1.0 + steps), most_easing) <
               1 ||
           !ripper_.border_neighbours(vertex).empty() || std::ranges::count(path, vertex) > 1)) {
        return;
      }
      const Vec3 across = across_load(vertex);
      const Vec3 normal = normal_at(vertex);
      way = normalized(reject(way, normal) + std::copysign(1.0, dot(way, across)) * across);
      if (steps == 0) first_way = way;
      if (dot(way, first_way) < least_straightness) return;
      const bool on_seam = seam.load > loads_.at(vertex);
      const int chosen = on_seam ? seam.end : best_step(vertex, way, astray);
      if (chosen < 0) return;
      if (on_seam) way = normalized(edge(vertex, chosen));
      astray = on_seam ? Vec3{} : reject(reject(astray + edge(vertex, chosen), way), normal);

      path.push_back(chosen);
    }
  }

  [[nodiscard]] std::vector<int> path_from_tip(int tip) const {
    Vec3 behind;
    for (const int lip : ripper_.border_neighbours(tip)) {
      if (lip >= first_copy_) return {};
      behind += edge(tip, lip);
    }
    std::vector path{tip};
    if (norm(behind) > 0) extend(path, -1 * normalized(behind));
    return path;
  }

  /// The path of a new tear through a vertex, which runs both ways. From a border, it takes only
  /// the way that leads farther in.
  [[nodiscard]] std::vector<int> new_path(int vertex) const {
    const Seam seam = seam_from(vertex, {});
    const Vec3 way =
        seam.load > loads_.at(vertex) ? normalized(edge(vertex, seam.end)) : across_load(vertex);
    if (seam.load <= loads_.at(vertex) && grazes_border(vertex, way)) return {};
    std::vector path{vertex};
    extend(path, way);
    if (ripper_.border_neighbours(vertex).empty()) {
      std::ranges::reverse(path);
      extend(path, -1 * way);
      return path;
    }
    std::vector other{vertex};
    extend(other, -1 * way);
    return other.size() > path.size() ? other : path;
  }

  /// Rips along the path, less its last edges if they would set a small scrap free.
  bool rip(std::vector<int> path, double load) {
    const int smallest = load < forcing_load ? smallest_piece : smallest_forced_piece;
    for (int dropped = 0; ripper_.frees_scrap(path, smallest); ++dropped) {
      if (dropped == 2) return false;
      path.pop_back();
    }
    std::vector<int> near;
    for (const int vertex : path) {
      std::ranges::copy(around(vertex, shielded_rings), std::back_inserter(near));
    }
    if (path.size() < 2 || !ripper_.rip_along(path)) return false;
    shielded_.insert(near.begin(), near.end());
    return true;
  }

  const Model& model_;
  const std::vector<Vec3>& points_;
  const TearLoads& loads_;

  Ripper& ripper_;
  int first_copy_;  // Of those made here, which have no point or load.
  std::vector<int> pieces_;
  std::set<int> shielded_;
};

}  // namespace

int run_cracks(const Model& model, const Pose& pose, const TearLoads& loads, Ripper& ripper) {
  return CrackPropagator(model, pose, loads, ripper).run();
}

}  // namespace muslin
