#include "yarn/posed_ground.hpp"

namespace muslin {
namespace {

/// Phong tessellation (Boubekeur and Alexa 2008). A factor of a half makes an arc of a chord.
Vec3 bulge(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& normals,
           const std::array<double, 3>& weights) {
  const Vec3 flat = blend(corners, weights);
  Vec3 sum;
  for (int i = 0; i < 3; ++i) sum += weights[i] * dot(corners[i] - flat, normals[i]) * normals[i];
  return 0.5 * sum;
}

}  // namespace

PosedGround::PosedGround(const Ground& ground, std::vector<Vec3> positions, bool smooth)
    : ground_(ground),
      positions_(std::move(positions)),
      normals_(ground.normal_count),
      smooth_(smooth) {
  for (int facet = 0; facet < count(ground.facets); ++facet) {
    const Vec3 area = (ground.chart_of(facet).is_mirrored ? -1 : 1) * area_vector(corners(facet));
    const std::array<Vec3, 3> rest = ground.corners(facet);
    for (int i = 0; i < 3; ++i) {
      // These weights are exact on a sphere (Max 1999).
      const double weight =
          1 / square(norm(rest[next(i)] - rest[i]) * norm(rest[previous(i)] - rest[i]));
      normals_[ground.facets[facet].normals[i]] += weight * area;
    }
  }
  for (Vec3& normal : normals_) {
    normal = std::isnormal(norm(normal)) ? normalized(normal) : Vec3{0, 1, 0};
  }
}

Vec3 PosedGround::point_at(int facet, const std::array<double, 3>& weights) const {
  return blend(corners(facet), weights) +
         (smooth_ ? bulge(corners(facet), normals(facet), weights) : Vec3{});
}

void PosedGround::place(std::span<const Knot> knots, double scale, Curves& curves) const {
  curves.sizes.push_back(count(knots));
  for (auto knot = knots.begin(); knot != knots.end();) {
    const int facet = knot->site.facet;
    const auto [origin, second, third] = ground_.facets[facet].places;
    const Mat2 to_weights = inverse({{Vec2{second.x - origin.x, third.x - origin.x},
                                      Vec2{second.y - origin.y, third.y - origin.y}}});
    const Mat2 to_uv = ground_.chart_of(facet).uv_from_place;
    const std::array<Vec3, 3> points = corners(facet);
    const std::array<Vec3, 3> ups = normals(facet);
    for (; knot != knots.end() && knot->site.facet == facet; ++knot) {
      const auto [b, c] = to_weights * (knot->site.place - origin);
      const double a = 1 - b - c;
      // A fibre that reaches past its facet keeps the normal of the facet's edge.
      const std::array inside{std::max(a, 0.0), std::max(b, 0.0), std::max(c, 0.0)};
      const Vec3 up = blend(ups, inside);
      Vec3 point = blend(points, {a, b, c}) + knot->height / std::max(norm(up), 1e-9) * up;
      if (smooth_) {
        const double sum = inside[0] + inside[1] + inside[2];
        point += bulge(points, ups, {inside[0] / sum, inside[1] / sum, inside[2] / sum});
      }
      const auto [u, v] = to_uv * knot->site.place;
      curves.points.push_back(
          {static_cast<float>(scale * point.x), static_cast<float>(scale * point.y),
           static_cast<float>(scale * point.z), static_cast<float>(scale * knot->radius),
           static_cast<float>(u), static_cast<float>(v), pack(knot->colour)});
    }
  }
}

double PosedGround::opening(int facet, int edge) const {
  const std::array<Vec3, 3> own = corners(facet);
  const std::array<Vec3, 3> beyond = corners(ground_.facets[facet].neighbours[edge]);
  double widest = 0;
  for (const Vec3 end : {own[next(edge)], own[previous(edge)]}) {
    widest = std::max(
        widest, std::min({norm(end - beyond[0]), norm(end - beyond[1]), norm(end - beyond[2])}));
  }
  return widest;
}

}  // namespace muslin
