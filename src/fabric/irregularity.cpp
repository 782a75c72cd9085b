#include "fabric/irregularity.hpp"
#include "base/random.hpp"

namespace muslin {

IrregularField::IrregularField(const Fabric::Irregularity& irregularity) {
  Random random(irregularity.seed);
  const double share = std::sqrt(2.0 / count(waves_));
  for (Wave& wave : waves_) {
    wave.number = Vec3{random.normal(), random.normal(), random.normal()} / irregularity.size;
    const auto phasor = [&](double deviation) {
      return share * deviation * direction_at(random.uniform(0, 2 * pi));
    };
    const std::array terms{phasor(irregularity.stiffness), phasor(irregularity.curvature),
                           phasor(irregularity.curvature)};
    wave.cosine = {terms[0].x, terms[1].x, terms[2].x};
    wave.sine = {terms[0].y, terms[1].y, terms[2].y};
  }
}

IrregularField::Sample IrregularField::at(Vec3 place) const {
  Vec3 sum;
  for (const Wave& wave : waves_) {
    const Vec2 phase = direction_at(dot(wave.number, place));
    sum += phase.x * wave.cosine + phase.y * wave.sine;
  }
  return {std::exp(sum.x), {sum.y, sum.z}};
}

}  // namespace muslin
