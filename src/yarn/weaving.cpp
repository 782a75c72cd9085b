#include "yarn/weaving.hpp"
#include "base/noise.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

// The separate random numbers of a thread.
enum Stream { offsets, slubs, slub_sizes, shades, streaks, wear, slack };

Ground checked(Ground ground) {
  if (!ground.facets.empty()) return ground;
  throw Error(
      "it has no UVs for the threads to follow; export it with its pattern pieces as UVs, or add "
      "--unwrap");
}

bool is_plain(const ThreadLook& look) {
  return look.offset == 0 && look.slubs == 0 && look.shade == 0 && !look.texture;
}

}  // namespace

Weaving::Weaving(WeaveLook settings, const PolyMesh& last, std::vector<Vec3> rest)
    : look(std::move(settings)),
      ground(checked(lay_out(last, std::move(rest), look.rotation, look.shear))),
      setts{Sett(look, warp_wise), Sett(look, weft_wise)},
      crimp(look, setts),
      stitches(look, ground, crimp.half_thickness(), setts[warp_wise].mean_radius()) {}

std::uint64_t Weaving::key_of(ThreadDirection direction, int thread, int facet) const {
  return mix(mix(look.seed, 2 * ground.chart_of(facet).island + direction), thread);
}

/// It stays within the thread's own lane, so threads keep their order.
double Weaving::offset_of(ThreadDirection direction, int thread, const Ground::Site& site) const {
  if (look.threads[direction].offset == 0) return 0;
  const double crossings = along(site.place, direction) / setts[other(direction)].mean_spacing();
  // Neighbours push each other, so half of it is shared by every few threads.
  const auto wave = [&](int source, double length) {
    return noise(mix(key_of(direction, source, site.facet), offsets), crossings / length);
  };
  const int within = wrapped(thread, 6);
  const double shared = std::lerp(wave(thread - within, 19), wave(thread - within + 6, 19),
                                  smooth_step(within / 6.0));
  return look.threads[direction].offset * setts[direction][thread].spacing *
         (wave(thread, 5) + shared) / 2;
}

bool Weaving::is_missing(ThreadDirection direction, int thread, const Ground::Site& site) const {
  const double luck = 2 * chance(key_of(direction, thread, site.facet), wear) - 1;
  if (look.hole_map && look.hole_map->level(ground.uv_at(site)) > 0.5 + 0.45 * luck) return true;
  return std::ranges::any_of(look.gaps, [&](const Gap& gap) {
    const Vec2 offset = site.place - ground.chart_of(site.facet).place_from_uv * gap.uv;
    const double sideways = 2 * across(offset, direction) / across(gap.size, direction);
    const double lengthways =
        2 * along(offset, direction) / along(gap.size, direction) / (1 + gap.ragged * luck);
    return gap.takes[direction] &&
           (gap.is_round ? std::hypot(sideways, lengthways)
                         : std::max(std::abs(sideways), std::abs(lengthways))) < 1;
  });
}

/// All that makes one crossing differ from its repeats.
void Weaving::vary(ThreadDirection direction, int thread, int crossing, Knot& knot) const {
  const ThreadLook& own = look.threads[direction];
  const Ground::Site site = knot.site;
  const std::uint64_t key = key_of(direction, thread, site.facet);
  const double slub_lengths = along(site.place, direction) / own.slub_length;
  knot.site.place += place_at(direction, offset_of(direction, thread, site),
                              offset_of(other(direction), crossing, site));
  if (own.slubs > 0) {
    const double slub = smooth_step(2 * noise(mix(key, slubs), slub_lengths) - 0.9);
    const double swelling =
        1 + own.slubs * (slub + 0.25 * noise(mix(key, slub_sizes), 3 * slub_lengths) - 0.1);
    knot.radius *= static_cast<float>(swelling);
  }
  if (own.texture) knot.colour = own.texture->colour(ground.uv_at(site));
  if (own.shade > 0) {
    const double lightness = 0.5 * noise(mix(key, shades), slub_lengths / 8) +
                             0.5 * noise(mix(key, streaks), slub_lengths) +
                             0.5 * (2 * chance(mix(key, streaks), crossing) - 1);
    // As a power, so that it varies the depth of the dye and leaves white alone.
    const auto depth = static_cast<float>(1 - 0.5 * own.shade * lightness);
    knot.colour = each(knot.colour, [&](float level) { return std::pow(level, depth); });
  }
  if (has_holes() && is_missing(other(direction), crossing, site)) {  // Nothing holds it here.
    knot.height = 0.3 * knot.height + 2 * knot.radius * noise(mix(key, slack), crossing / 9.0);
    knot.site.place +=
        place_at(direction, 1.5 * knot.radius * noise(mix(key, offsets), crossing / 11.0), 0);
  }
  if (look.amplitude_map) knot.height *= look.amplitude_map->level(ground.uv_at(site));
  const Stitches::Dent dent = stitches.dent_at(site);
  knot.height = dent.crimp * knot.height - dent.depth + displacement_at(site);
}

std::vector<Knot> Weaving::knots_of(ThreadDirection direction, const Course& course,
                                    int& first_crossing) const {
  const Sett& crossed = setts[other(direction)];
  const Sett::Thread thread = setts[direction][course.thread];
  const auto is_on_top = [&](int crossing) {
    return direction == warp_wise ? look.draft.warp_on_top(course.thread, crossing)
                                  : !look.draft.warp_on_top(crossing, course.thread);
  };
  // A knot very close to an end would make the curve double back.
  const double margin = 0.2 * crossed.mean_spacing();
  const int first = crossed.first_from(course.ends[0].along + margin);
  const int end = std::max(first, crossed.first_from(course.ends[1].along - margin));
  first_crossing = first - 1;

  // A cut end sticks out nearly straight, unless it lies on a crossing itself.
  const auto sticks_out = [&](int side, int crossing) {
    return first < end && std::abs(crossed[crossing].centre - course.ends[side].along) > margin;
  };
  const std::array is_cut{sticks_out(0, first - 1), sticks_out(1, end)};
  std::vector<Knot> knots;
  knots.reserve(end - first + 2);
  Walker walker(ground, direction, thread.centre, course.ends[0].facet);
  Crimp::Sides drafted{false, is_on_top(first - 2), is_on_top(first - 1)};
  for (int crossing = first - 1; crossing <= end; ++crossing) {
    Crimp::Sides sides = drafted = {drafted[1], drafted[2], is_on_top(crossing + 1)};
    const bool is_first = is_cut[0] && crossing == first;
    const bool is_last = is_cut[1] && crossing == end - 1;
    if (is_first) sides[0] = sides[1];
    if (is_last) sides[2] = sides[1];
    const Sett::Thread over = crossed[crossing];
    double place = over.centre + Crimp::shift(sides) * over.spacing;
    if (crossing < first || crossing == end) place = course.ends[crossing == end ? 1 : 0].along;
    const double lift = (is_first || is_last) && sides[0] != sides[2] ? Crimp::end_lift : 1;
    knots.push_back({{walker.facet_at(place), place_at(direction, thread.centre, place)},
                     lift * crimp.height(direction, sides, thread.radius + over.radius),
                     static_cast<float>(thread.radius),
                     thread.colour});
  }
  if (is_cut[0]) knots.front().height = Crimp::tip_height * knots[1].height;
  if (is_cut[1]) knots.back().height = Crimp::tip_height * knots[knots.size() - 2].height;
  return knots;
}

void Weaving::weave(ThreadDirection direction, const Course& course,
                    const std::function<void(const Piece&)>& visit) const {
  int first_crossing = 0;
  std::vector<Knot> knots = knots_of(direction, course, first_crossing);
  const bool is_worn = has_holes();
  const bool varies = is_worn || !is_plain(look.threads[0]) || !is_plain(look.threads[1]) ||
                      look.amplitude_map || look.displacement_map;
  const std::uint64_t key = key_of(direction, course.thread, course.ends[0].facet);
  int start = 0;
  for (int i = 0; i <= count(knots); ++i) {
    if (i < count(knots) && !(is_worn && is_missing(direction, course.thread, knots[i].site))) {
      if (varies || stitches.dents(knots[i].site.facet)) {
        vary(direction, course.thread, first_crossing + i, knots[i]);
      }
      continue;
    }
    if (i - start > 1) {
      visit({std::span(knots).subspan(start, i - start),
             first_crossing + start,
             {start > 0, i < count(knots)},
             key});
    }
    start = i + 1;
  }
}

}  // namespace muslin
