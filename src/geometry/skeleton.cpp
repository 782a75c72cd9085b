#include "geometry/skeleton.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/motion.hpp"

namespace muslin {
namespace {

using Values = std::vector<double>;

Values sampled(const Skeleton::Track& track, double time, bool is_rotation) {
  using Blend = Skeleton::Track::Blend;
  if (track.times.empty()) return track.rest;
  const int size = count(track.rest);
  const auto value = [&](int key, int slot = 1) {
    const auto first =
        track.values.begin() + size * (track.blend == Blend::cubic ? 3 * key + slot : key);
    return Values(first, first + size);
  };
  const int later =
      static_cast<int>(std::ranges::upper_bound(track.times, time) - track.times.begin());
  if (later == 0 || later == count(track.times) || track.blend == Blend::step) {
    return value(std::max(later - 1, 0));
  }
  const double span = track.times[later] - track.times[later - 1];
  const double t = (time - track.times[later - 1]) / span;
  if (track.blend == Blend::linear) {
    return interpolated(value(later - 1), value(later), t, is_rotation);
  }
  Values result = interpolated(value(later - 1), value(later), t * t * (3 - 2 * t), false);
  const Values leaving = value(later - 1, 2);
  const Values arriving = value(later, 0);
  for (int i = 0; i < size; ++i) {
    result[i] += span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
  }
  return result;
}

}  // namespace

Values interpolated(Values a, const Values& b, double share, bool is_rotation) {
  double from = 1 - share;
  double to = share;
  if (is_rotation) {
    const double cosine = std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    if (const double angle = std::acos(std::min(std::abs(cosine), 1.0)); angle > 1e-6) {
      from = std::sin(from * angle) / std::sin(angle);
      to = std::sin(to * angle) / std::sin(angle);
    }
    to = std::copysign(to, cosine);
  }
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = from * a[i] + to * b[i];
  return a;
}

Affine placement(const Values& shift, const Values& turn, const Values& scale) {
  const Vec3 axis{turn[0], turn[1], turn[2]};
  const Vec3 rotation =
      norm(axis) > 0 ? 2 * std::atan2(norm(axis), turn[3]) * normalized(axis) : axis;
  Affine result{.linear = {}, .shift = {shift[0], shift[1], shift[2]}};
  for (int i = 0; i < 3; ++i) {
    const Vec3 unit = scaling(1)[i];
    result.linear = result.linear + outer(scale[i] * rotated(unit, rotation), unit);
  }
  return result;
}

double duration(const Skeleton& skeleton) {
  double last = 0;
  for (const Skeleton::Node& node : skeleton.nodes) {
    for (const Skeleton::Track& track : node.tracks) {
      last = std::max(last, track.times.empty() ? 0 : track.times.back());
    }
  }
  return last;
}

std::vector<Vec3> posed(const Skeleton& skeleton, double time, double share) {
  const auto value = [&](const Skeleton::Node& node, Skeleton::Path path) {
    const bool is_rotation = path == Skeleton::rotation;
    return interpolated(node.tracks[path].rest, sampled(node.tracks[path], time, is_rotation),
                        share, is_rotation);
  };
  std::vector<Affine> locals(skeleton.nodes.size());
  std::ranges::transform(skeleton.nodes, locals.begin(), [&](const Skeleton::Node& node) {
    return node.matrix.value_or(placement(value(node, Skeleton::translation),
                                          value(node, Skeleton::rotation),
                                          value(node, Skeleton::scale)));
  });

  std::vector<Vec3> positions;
  for (const Skeleton::Part& part : skeleton.parts) {
    std::vector<Affine> joints;
    for (const Skeleton::Joint& joint : part.joints) {
      Affine& map = joints.emplace_back(joint.from_mesh);
      for (int node = joint.node; node >= 0; node = skeleton.nodes[node].parent) {
        map = composed(locals[node], map);
      }
    }
    const Values weights = value(skeleton.nodes[part.node], Skeleton::weights);
    for (int vertex = 0; vertex < count(part.positions); ++vertex) {
      Vec3 local = part.positions[vertex];
      for (int morph = 0; morph < count(part.morphs); ++morph) {
        local += weights[morph] * part.morphs[morph][vertex];
      }
      Vec3& sum = positions.emplace_back();
      for (const auto [joint, weight] : part.influences[vertex]) {
        sum += weight * joints[joint](local);
      }
    }
  }
  return positions;
}

}  // namespace muslin
