#include "geometry/simplify.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/distance.hpp"
#include "geometry/editable_mesh.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr double allowed_shortcut = 0.25;  // Of the radius: how far an outline may move.
constexpr double least_quality = 0.02;
constexpr int passes = 3;

/// Chooses the vertices to keep along an advancing front, which keeps a grid regular, and then
/// collapses the others. An outline is a chain of border edges, of seams, or of edges that bound
/// the pins.
class Simplifier {
 public:
  Simplifier(const Mesh& mesh, std::span<const double> radii, const Outlines& outlines)
      : mesh_(mesh),
        radii_(radii),
        pinned_(outlines.pinned),
        seams_(outlines.seams),
        speck_(outlines.speck),
        neighbours_(neighbours_of(mesh)),
        outline_(radii.size()),
        fates_(radii.size(), Fate::open),
        visitors_(radii.size(), -1),
        heirs_(radii.size()) {
    pinned_.resize(radii.size());
    std::iota(heirs_.begin(), heirs_.end(), 0);
    for (int vertex = 0; vertex < count(radii); ++vertex) {
      for (const int other : neighbours_[vertex]) {
        if (is_outline(vertex, other)) outline_[vertex].push_back(other);
      }
    }
  }

  Simplified run() {
    choose();
    for (int pass = 0; pass < passes; ++pass) {
      for (int vertex = 0; vertex < count(fates_); ++vertex) {
        if (fates_[vertex] == Fate::dropped && heirs_[vertex] == vertex) remove(vertex);
      }
      for (int vertex = 0; vertex < count(fates_) && pass > 0 && speck_ > 0; ++vertex) {
        remove_speck(vertex);
      }
      for (int flips = 0; flips < passes && flip_edges();) ++flips;
    }
    return result();
  }

 private:
  enum class Fate { open, kept, dropped };

  [[nodiscard]] bool is_outline(int from, int to) const {
    const std::vector<int> wings = mesh_.wings(from, to);
    return wings.size() != 2 ||
           std::ranges::binary_search(seams_, Edge{std::min(from, to), std::max(from, to)}) ||
           (pinned_[from] && pinned_[to] && !(pinned_[wings[0]] && pinned_[wings[1]]));
  }

  /// Whether an outline turns there by 60 degrees or more.
  [[nodiscard]] bool is_sharp(int vertex) const {
    const std::vector<int>& chain = outline_[vertex];
    if (chain.size() != 2) return false;
    const Vec3 in = mesh_.position(vertex) - mesh_.position(chain[0]);
    const Vec3 out = mesh_.position(chain[1]) - mesh_.position(vertex);
    return dot(in, out) <= 0.5 * norm(in) * norm(out);
  }

  [[nodiscard]] bool is_corner(int vertex) const {
    const auto is_pinned = [&](int other) -> bool { return pinned_[other]; };
    const std::vector<int>& chain = outline_[vertex];
    if (pinned_[vertex] &&
        !std::ranges::all_of(chain.empty() ? neighbours_[vertex] : chain, is_pinned)) {
      return true;
    }
    if (chain.size() != 2) return !chain.empty();
    // One step of a staircase is no corner.
    if (is_sharp(vertex) && !is_sharp(chain[0]) && !is_sharp(chain[1])) return true;
    const Vec3 place = mesh_.position(vertex);
    const Vec3 from = mesh_.position(chain[0]);
    const Vec3 to = mesh_.position(chain[1]);
    const double along = nearest_on_segments(from, to, place, place)[0];
    return norm(lerp(from, to, along) - place) > allowed_shortcut * radii_[vertex];
  }

  /// Drops the open vertices within its radius. Returns those just beyond, the nearest first, and
  /// those within that are kept.
  std::vector<int> keep(int vertex, const std::vector<std::vector<int>>& links) {
    fates_[vertex] = Fate::kept;
    const int visit = visits_++;
    std::vector<int> near{vertex};
    std::vector<int> beyond;
    for (int done = 0; done < count(near); ++done) {
      for (const int other : links[near[done]]) {
        if (std::exchange(visitors_[other], visit) == visit) continue;
        const bool is_near = norm(mesh_.position(other) - mesh_.position(vertex)) < radii_[vertex];
        (is_near ? near : beyond).push_back(other);
        if (is_near && fates_[other] == Fate::kept) beyond.push_back(other);
        if (is_near && fates_[other] == Fate::open) fates_[other] = Fate::dropped;
      }
    }
    std::ranges::stable_sort(beyond, {}, [&](int other) {
      return static_cast<float>(norm(mesh_.position(other) - mesh_.position(vertex)));
    });
    return beyond;
  }

  /// Decides for every linked vertex whether it is kept. The front starts from one that is kept,
  /// since fronts from several would meet out of step.
  void advance(const std::vector<std::vector<int>>& links) {
    std::vector<int> seeds(fates_.size());
    std::iota(seeds.begin(), seeds.end(), 0);
    std::stable_partition(seeds.begin(), seeds.end(),
                          [&](int vertex) { return fates_[vertex] == Fate::kept; });
    for (const int vertex : seeds) {
      if (fates_[vertex] == Fate::kept) keep(vertex, links);
    }
    std::vector<bool> passed(fates_.size());
    for (const int seed : seeds) {
      std::vector<int> front{seed};
      for (int done = 0; done < count(front); ++done) {
        const int vertex = front[done];
        if (passed[vertex] || fates_[vertex] == Fate::dropped || links[vertex].empty()) continue;
        passed[vertex] = true;
        std::ranges::copy(keep(vertex, links), std::back_inserter(front));
      }
    }
  }

  void choose() {
    for (int vertex = 0; vertex < count(fates_); ++vertex) {
      if (is_corner(vertex)) fates_[vertex] = Fate::kept;
    }
    advance(outline_);
    advance(neighbours_);
  }

  void remove(int vertex) {
    std::vector<int>& chain = outline_[vertex];
    if (!chain.empty() && is_corner(vertex)) return;
    double best = least_quality;
    for (const int other : chain.empty() ? mesh_.neighbours(vertex) : chain) {
      const double quality = mesh_.quality_of_collapse(vertex, other);
      if (quality <= best) continue;
      best = quality;
      heirs_[vertex] = other;
    }
    if (heirs_[vertex] == vertex) return;
    mesh_.collapse(vertex, heirs_[vertex]);
    for (int i = 0; i < count(chain); ++i) {
      std::ranges::replace(outline_[chain[i]], vertex, chain[1 - i]);
    }
    shorten_edges_at(heirs_[vertex]);
  }

  /// Collapses in a row would leave a long chord, which no later flip can bring back to the
  /// surface.
  void shorten_edges_at(int vertex) {
    for (const int other : mesh_.neighbours(vertex)) {
      if (norm(mesh_.position(other) - mesh_.position(vertex)) < radii_[vertex]) continue;
      if (std::ranges::count(outline_[vertex], other) == 0) mesh_.flip_if_better(vertex, other);
    }
  }

  /// Whether it is on a border that is more than a speck.
  [[nodiscard]] bool is_on_border(int vertex) const {
    return std::ranges::any_of(mesh_.neighbours(vertex), [&](int other) {
      return mesh_.wings(vertex, other).size() == 1 &&
             norm(mesh_.position(other) - mesh_.position(vertex)) > speck_;
    });
  }

  /// A narrow strap keeps its width.
  void remove_speck(int vertex) {
    for (const int other : mesh_.neighbours(vertex)) {
      if (norm(mesh_.position(other) - mesh_.position(vertex)) > speck_) continue;
      if (pinned_[vertex] && !pinned_[other]) continue;
      if (is_on_border(vertex) && mesh_.wings(vertex, other).size() > 1) continue;
      if (!mesh_.can_merge(vertex, other)) continue;
      mesh_.collapse(vertex, heirs_[vertex] = other);
      for (const int end : std::exchange(outline_[vertex], {})) {
        std::erase(outline_[end], vertex);
        if (end == other || std::ranges::count(outline_[end], other) > 0) continue;
        outline_[end].push_back(other);
        outline_[other].push_back(end);
      }
      return;
    }
  }

  bool flip_edges() {
    bool flipped = false;
    for (int vertex = 0; vertex < count(fates_); ++vertex) {
      for (const int other : mesh_.neighbours(vertex)) {
        if (other < vertex || std::ranges::count(outline_[vertex], other) > 0) continue;
        flipped = mesh_.flip_if_better(vertex, other) || flipped;
      }
    }
    return flipped;
  }

  /// Walks over the surface from the vertex that this one was collapsed into, so it cannot land on
  /// another layer.
  [[nodiscard]] Tie tie_of(int vertex) const {
    int heir = vertex;
    while (heirs_[heir] != heir) heir = heirs_[heir];
    const Vec3 place = mesh_.position(vertex);
    Tie best{{heir, heir, heir}, {1, 0, 0}};
    double least = norm(mesh_.position(heir) - place);
    const double tie = 1e-6 * radii_[vertex];
    for (double before = INFINITY; least > tie && least < before - tie;) {
      before = least;
      for (const int corner : Triangle(best.corners)) {
        for (const int index : mesh_.triangles_at(corner)) {
          const auto [a, b, c] = mesh_.triangle(index);
          const std::array corners{mesh_.position(a), mesh_.position(b), mesh_.position(c)};
          const auto [u, v, w] = nearest_on_triangle(place, corners);
          const double distance = norm(u * corners[0] + v * corners[1] + w * corners[2] - place);
          if (distance >= least) continue;
          least = distance;
          best = {{a, b, c}, {u, v, w}};
        }
        if (least <= tie) break;
      }
    }
    return best;
  }

  [[nodiscard]] Simplified result() const {
    Simplified made{.triangle_sources = mesh_.triangles_left()};
    for (const int index : made.triangle_sources) {
      made.mesh.triangles.push_back(mesh_.triangle(index));
    }
    std::vector<int> numbers(heirs_.size());
    for (int vertex = 0; vertex < count(heirs_); ++vertex) {
      made.ties.push_back(tie_of(vertex));
      if (heirs_[vertex] != vertex) continue;
      numbers[vertex] = count(made.sources);
      made.sources.push_back(vertex);
      made.mesh.positions.push_back(mesh_.position(vertex));
    }
    for (Triangle& triangle : made.mesh.triangles) triangle = gather(numbers, triangle);
    for (Tie& tie : made.ties) tie.corners = gather(numbers, tie.corners);
    return made;
  }

  EditableMesh mesh_;
  std::span<const double> radii_;
  std::vector<bool> pinned_;
  const std::vector<Edge>& seams_;
  double speck_;
  std::vector<std::vector<int>> neighbours_;  // In the original.
  std::vector<std::vector<int>> outline_;     // Each vertex's neighbours along outlines.
  std::vector<Fate> fates_;
  std::vector<int> visitors_;  // The last visit that reached each vertex.
  int visits_ = 0;
  std::vector<int> heirs_;  // What each vertex was collapsed into, or itself.
};

}  // namespace

Simplified simplify(const Mesh& mesh, std::span<const double> radii, const Outlines& outlines) {
  return Simplifier(mesh, radii, outlines).run();
}

}  // namespace muslin
