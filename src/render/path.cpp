#include "render/path.hpp"

namespace muslin {
namespace {

/// A path's way through the stage, and through the swatch of any far cloth that it meets.
class Way {
 public:
  Way(const Stage& stage, const Ray& ray) : stage_(stage), ray_(ray) {}

  /// To the next place that scatters it. False if it escapes.
  bool advance(bool fine, Sampler& sampler) {
    constexpr int most_layers = 64;  // That a ray passes through the gaps of.
    for (int layer = 0; layer < most_layers; ++layer) {
      if (visit_) {
        if (stays_in_cloth(fine, sampler)) return true;
        ray_ = visit_->leaving(visit_->to_world(ray_.direction));
        visit_.reset();
      }
      const std::optional<RayScene::Hit> hit =
          stage_.scene().first_hit(ray_, INFINITY, may_be_inside_);
      if (!hit) break;
      const Stage::Shape& shape = stage_.shape(hit->shape);
      if (const auto* cloth = std::get_if<FarCloth>(&shape)) {
        visit_ = cloth->visit(*hit, ray_.direction);
        ray_ = visit_->swatch->entering(visit_->place, visit_->frame * ray_.direction);
        continue;
      }
      const auto* strands = std::get_if<Strands>(&shape);
      interaction_ = strands != nullptr ? strands->interaction(ray_, *hit, fine)
                                        : std::get<MatteSolid>(shape).interaction(ray_, *hit);
      return true;
    }
    return false;
  }

  /// Calls use(bsdf, albedo, normal) for the place that it has reached.
  [[nodiscard]] auto with_bsdf(Vec3 to_viewer, const auto& use) const {
    if (!is_blended()) {
      return use(interaction_.bsdf(to_viewer), interaction_.colour, interaction_.normal);
    }
    const Blend::Lobes lobes(*visit_->blend, visit_->frame, to_viewer, visit_->dye);
    return use(lobes, lobes.albedo(),
               std::copysign(1.0, dot(to_viewer, visit_->frame[2])) * visit_->frame[2]);
  }

  [[nodiscard]] Vec3 position() const { return visit_ ? visit_->position : interaction_.position; }

  [[nodiscard]] bool sees(const Lights::Sample& light) const {
    if (is_blended()) {
      return !stage_.scene().is_blocked(visit_->leaving(light.direction), light.distance, true);
    }
    const Ray ray = from_spot(light.direction);
    const bool inside = may_be_inside_ || interaction_.enters(ray.direction);
    if (!visit_) return !stage_.scene().is_blocked(ray, light.distance, inside);
    return !visit_->swatch->is_blocked(ray, inside) &&
           !stage_.scene().is_blocked(visit_->leaving(light.direction), light.distance, inside);
  }

  void turn(Vec3 direction) {
    if (is_blended()) {
      ray_ = visit_->leaving(direction);
      visit_.reset();
      may_be_inside_ = true;  // Of a stitch.
    } else {
      ray_ = from_spot(direction);
      may_be_inside_ = may_be_inside_ || interaction_.enters(ray_.direction);
    }
  }

 private:
  [[nodiscard]] bool is_blended() const { return visit_ && visit_->blend != nullptr; }

  bool stays_in_cloth(bool fine, Sampler& sampler) {
    if (is_blended()) return sampler.next().x >= visit_->blend->openness(-1 * ray_.direction);
    const std::optional<Interaction> interaction =
        visit_->swatch->first_spot(ray_, may_be_inside_, fine, visit_->uv);
    if (!interaction) return false;
    interaction_ = *interaction;
    interaction_.normal = visit_->to_world(interaction->normal);
    interaction_.fibre = visit_->to_world(interaction->fibre);
    return true;
  }

  [[nodiscard]] Ray from_spot(Vec3 direction) const {
    const Vec3 own = visit_ ? visit_->frame * direction : direction;
    return {interaction_.start(own), own};
  }

  const Stage& stage_;
  Ray ray_;                  // In the swatch, during a visit.
  Interaction interaction_;  // Likewise, but its normal and its fibre are always in the world.
  std::optional<FarCloth::Visit> visit_;
  bool may_be_inside_ = false;
};

Rgb direct_light(const Way& way, const auto& bsdf, const Lights& lights, Vec2 random) {
  const Lights::Sample light = lights.sample(way.position(), random);
  if (!(light.pdf > 0)) return {};
  const auto [scattered, pdf] = bsdf(light.direction);
  if (pdf == 0 || !way.sees(light)) return {};
  return static_cast<float>(mis_weight(light.pdf, pdf) / light.pdf) * scattered * light.radiance;
}

}  // namespace

PathResult trace_path(const Stage& stage, const Lights& lights, const Ray& ray, int bounces,
                      Sampler& sampler) {
  Way way(stage, ray);
  if (!way.advance(true, sampler)) {
    const Rgb background = lights.background(ray.direction);
    return {background, each(background, [](float level) { return std::min(level, 1.0F); })};
  }
  PathResult result;
  Rgb carried = grey(1);
  Vec3 direction = ray.direction;
  for (int bounce = 0; bounce < bounces; ++bounce) {
    const double pdf =
        way.with_bsdf(-1 * direction, [&](const auto& bsdf, Rgb albedo, Vec3 normal) {
          if (bounce == 0) result = {.albedo = albedo, .normal = normal};
          if (lights.can_sample()) {
            result.light += carried * direct_light(way, bsdf, lights, sampler.next());
          }
          return scatter_once(bsdf, bounce, sampler, direction, carried);
        });
    if (pdf == 0) break;
    const Ray onward{way.position(), direction};
    way.turn(direction);
    const bool goes_on = way.advance(false, sampler);
    result.light +=
        carried *
        lights.along(onward, goes_on ? norm(way.position() - onward.origin) : INFINITY, pdf);
    if (!goes_on) break;
  }
  return result;
}

}  // namespace muslin
