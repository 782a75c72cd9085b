#include "solvers/accurate/gas_terms.hpp"

#include "solvers/accurate/vectors.hpp"

namespace muslin {

GasTerms::GasTerms(const Model& model, std::span<const PressureLaw> laws) : model_(model) {
  for (int i = 0; i < count(laws); ++i) terms_.push_back({model.chambers[i], laws[i]});
}

double GasTerms::energy(std::span<const Vec3> points) const {
  double sum = 0;
  for (const Term& term : terms_) sum += term.law.energy(term.chamber.enclosure.volume(points));
  return sum;
}

void GasTerms::linearise(std::span<const Vec3> points) {
  std::vector<Vec3> gradient(terms_.empty() ? 0 : points.size());
  for (Term& term : terms_) {
    term.volume = term.chamber.enclosure.volume(points, gradient);
    term.gradient.assign(vertex_size * points.size(), 0);
    for (const int vertex : term.chamber.enclosure.vertices) {
      add_to_position(term.gradient, vertex, gradient[vertex]);
    }
  }
}

void GasTerms::add_forces(std::span<double> forces) const {
  for (const Term& term : terms_) {
    const double pressure = term.law.at(term.volume);
    for (int i = 0; i < count(forces); ++i) forces[i] += pressure * term.gradient[i];
  }
}

// The volume's second derivative by the ends a and b of an edge is a cross product with the far
// corners. Measured from the edge's middle, each face's part is small and needs no origin.
void GasTerms::add_turning(std::span<const Vec3> points, double share,
                           std::span<double> hessians) const {
  for (const Term& term : terms_) {
    for (int index = 0; index < count(term.chamber.triangles); ++index) {
      const std::size_t triangle = term.chamber.triangles[index];
      const Triangle& corners = model_.mesh.triangles[triangle];
      const double scale =
          (term.chamber.inward[index] ? -share : share) * term.assumed_pressure / 6;
      for (int i = 0; i < 3; ++i) {
        const int a = next(i);
        const int b = previous(i);
        const Vec3 arm = (a > b ? scale : -scale) *
                         (points[corners[i]] - lerp(points[corners[a]], points[corners[b]], 0.5));
        const Mat3 crossing{{{{0, -arm.z, arm.y}, {arm.z, 0, -arm.x}, {-arm.y, arm.x, 0}}}};
        add_block(crossing, vertex_size * std::max(a, b), vertex_size * std::min(a, b),
                  hessians.subspan(element_hessian_size * triangle));
      }
    }
  }
}

void GasTerms::prepare(LinearSystem& system) {
  for (Term& term : terms_) term.weight = 0;
  for (Term& term : terms_) {
    if (term.law.stiffness == 0) continue;
    term.response = corrected(system.solve(term.gradient));
    term.weight = 1 / (1 / term.law.stiffness + dot(term.gradient, term.response));
  }
}

std::vector<double> GasTerms::corrected(std::vector<double> solution) const {
  for (const Term& term : terms_) {
    if (term.weight == 0) continue;
    const double push = -term.weight * dot(term.gradient, solution);
    solution = add_scaled(std::move(solution), push, term.response);
  }
  return solution;
}

void GasTerms::add_second_order(const std::vector<double>& step, std::span<const Vec3> points,
                                std::span<double> forces) const {
  for (const Term& term : terms_) {
    const double excess =
        term.chamber.enclosure.volume(points) - term.volume - dot(term.gradient, step);
    for (int i = 0; i < count(forces); ++i) {
      forces[i] -= term.law.stiffness * excess * term.gradient[i];
    }
  }
}

void GasTerms::assume(const std::vector<double>& step, double share) {
  for (Term& term : terms_) {
    term.assumed_pressure = std::lerp(term.assumed_pressure,
                                      term.law.at(term.volume + dot(term.gradient, step)), share);
  }
}

}  // namespace muslin
