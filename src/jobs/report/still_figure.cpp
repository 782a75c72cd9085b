#include "jobs/report/still_figure.hpp"

#include <fmt/core.h>

#include <set>
#include <tuple>
#include <utility>

#include "base/parallel.hpp"
#include "formats/picture/picture_file.hpp"
#include "geometry/vertex_normals.hpp"
#include "jobs/report/html.hpp"

namespace muslin {
namespace {

constexpr int still_size = 600;  // Pixels.
constexpr int subpixels = 2;     // Along each side of one.
constexpr int fine_size = subpixels * still_size;

// In sRGB. No cloth is red or yellow, since the dots are.
constexpr std::array cloth_colours{0x5b9bd5U, 0x62b37cU, 0xa688d6U,
                                   0x4cc0c0U, 0xb59470U, 0xdb94c0U};
constexpr std::array strain_colours{0xfdf3d0U, 0xfbc05bU, 0xee7330U, 0xb32a55U, 0x46106bU};
constexpr unsigned collider_colour = 0xc9ccd2;
constexpr unsigned scenery_colour = 0xffffff;
constexpr unsigned stray_colour = 0xe0162b;
constexpr unsigned excused_colour = 0xffd400;

Rgb strain_colour(double share) {
  static const std::array ramp =
      std::apply([](auto... hex) { return std::array{hex_colour(hex)...}; }, strain_colours);
  const double along = std::clamp(share, 0.0, 1.0) * (count(ramp) - 1);
  const int below = std::min(static_cast<int>(along), count(ramp) - 2);
  return lerp(ramp[below], ramp[below + 1], static_cast<float>(along - below));
}

std::vector<Rgb> point_colours(const Still& still) {
  std::vector<Rgb> colours;
  for (int point = 0; point < count(still.mesh.positions); ++point) {
    const unsigned solid = still.is_scenery[point] ? scenery_colour : collider_colour;
    colours.push_back(hex_colour(still.is_cloth(point)
                                     ? cloth_colours[still.body_of[point] % count(cloth_colours)]
                                     : solid));
  }
  return colours;
}

/// Both sides of a surface are lit alike, from the eye and from above its left.
float brightness(Vec3 normal_in_view) {
  const Vec3 normal = std::copysign(1.0, normal_in_view.z) * normal_in_view;
  const double key = std::max(dot(normal, normalized(Vec3{-0.5, 0.6, 0.6})), 0.0);
  return static_cast<float>(0.2 + 0.3 * normal.z + 0.55 * key);
}

/// Whether a pixel lies just behind the edge of something, where the depth bends sharply.
bool is_contour(const DepthMap& map, int x, int y, double least_step) {
  const float twice = 2 * map.at(x, y).z;
  return map.at(x - 1, y).z + map.at(x + 1, y).z - twice > least_step ||
         map.at(x, y - 1).z + map.at(x, y + 1).z - twice > least_step;
}

Picture shaded(const Still& still, const Viewpoint& viewpoint, const DepthMap& map,
               Colouring colouring) {
  constexpr double crease = 0.8;  // The cosine beyond which a corner is sharp, about 37 degrees.
  const Mesh& mesh = still.mesh;
  const std::vector<Vec3> normals = vertex_normals(mesh.positions, mesh.triangles);
  const std::vector<Rgb> colours = point_colours(still);
  const auto colour_at = [&](int x, int y) {
    if (map.at(x, y).triangle < 0) return grey(1);
    const Triangle& triangle = mesh.triangles[map.at(x, y).triangle];
    const Vec3 flat = normalized(area_vector(gather(mesh.positions, triangle)));
    std::array<Vec3, 3> corners = gather(normals, triangle);
    if (std::ranges::any_of(corners, [&](Vec3 normal) { return dot(normal, flat) < crease; })) {
      corners.fill(flat);
    }
    const std::array<double, 3> weights = map.weights(triangle, x, y);
    const Rgb own = colouring.full_strain && still.is_cloth(triangle[0])
                        ? strain_colour(blend(gather(still.strains, triangle), weights) /
                                        *colouring.full_strain)
                        : colours[triangle[0]];
    const float shade = is_contour(map, x, y, 6 * viewpoint.width / fine_size) ? 0.2F : 1;
    return shade * brightness(viewpoint.axes * normalized(blend(corners, weights))) * own;
  };
  Picture picture(still_size, still_size);
  parallel_for(still_size, 8, [&](int row) {
    for (int y = subpixels * row; y < subpixels * (row + 1); ++y) {
      for (int x = 0; x < fine_size; ++x) {
        picture.at(x / subpixels, row) += 1.0F / (subpixels * subpixels) * colour_at(x, y);
      }
    }
  });
  return picture;
}

std::string dots_at(const std::set<std::pair<int, int>>& pixels, unsigned colour, double opacity) {
  if (pixels.empty()) return {};
  std::string path;
  for (const auto& [x, y] : pixels) path += fmt::format("M{} {}h.1", x, y);
  return fmt::format(R"(<g stroke-linecap="round" opacity="{2}">)"
                     R"(<path stroke="#1f2430" stroke-width="7.5" d="{0}"/>)"
                     R"(<path stroke="#{1:06x}" stroke-width="5.5" d="{0}"/></g>)",
                     path, colour, opacity);
}

/// Those that lie behind something show faintly through it.
std::string crossing_dots(const Still& still, const Viewpoint& viewpoint, const DepthMap& map) {
  const double slack = 0.02 * viewpoint.width;  // For the slope of a surface within a pixel.
  std::array<std::array<std::set<std::pair<int, int>>, 2>, 2> pixels;  // By whether seen and stray.
  for (const JudgedCrossing& crossing : still.crossings) {
    const auto [x, y, z] = viewpoint.project(crossing.place);
    if (std::min(x, y) < 0 || std::max(x, y) > 1) continue;
    const bool is_seen =
        z + slack > map.at(static_cast<int>(fine_size * x), static_cast<int>(fine_size * y)).z;
    pixels[is_seen ? 1 : 0][crossing.kind == JudgedCrossing::Kind::stray ? 1 : 0].emplace(
        std::lround(still_size * x), std::lround(still_size * y));
  }
  constexpr double faint = 0.25;
  return dots_at(pixels[0][0], excused_colour, faint) + dots_at(pixels[0][1], stray_colour, faint) +
         dots_at(pixels[1][0], excused_colour, 1) + dots_at(pixels[1][1], stray_colour, 1);
}

std::string swatch(std::string_view css, std::string_view label) {
  return fmt::format(R"(<span><i style="{}"></i>{}</span>)", css, escaped(label));
}

}  // namespace

std::string still_figure(const Still& still, const Viewpoint& viewpoint, Colouring colouring,
                         const std::optional<Viewpoint>& outlined) {
  const DepthMap map(still.mesh, viewpoint, fine_size);
  std::string marks = colouring.full_strain ? "" : crossing_dots(still, viewpoint, map);
  if (outlined) {
    const Vec3 middle = still_size * viewpoint.project(outlined->centre);
    const double side = still_size * outlined->width / viewpoint.width;
    marks += fmt::format(R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2:.1f}" height="{2:.1f}" )"
                         R"(fill="none" stroke="#1f2430" stroke-width="1.5"/>)",
                         middle.x - side / 2, middle.y - side / 2, side);
  }
  return fmt::format(
      R"(<svg class="view" role="img" aria-label="{1}" viewBox="0 0 {0} {0}">)"
      R"(<image width="{0}" height="{0}" href="data:image/png;base64,{2}"/>{3}</svg>)",
      still_size, colouring.full_strain ? "The cloth's strain" : "The cloth and its crossings",
      base64(encode_png(shaded(still, viewpoint, map, colouring))), marks);
}

std::string still_legend(std::span<const std::string> cloths, double full_strain) {
  const auto fill = [](unsigned colour) { return fmt::format("background:#{:06x}", colour); };
  std::string legend;
  for (int cloth = 0; cloth < count(cloths); ++cloth) {
    legend += swatch(fill(cloth_colours[cloth % count(cloth_colours)]), cloths[cloth]);
  }
  legend += swatch(fill(collider_colour), "Colliders");
  legend += swatch("border-radius:50%;" + fill(stray_colour), "Stray crossing");
  legend += swatch("border-radius:50%;" + fill(excused_colour), "Other crossing");
  std::string ramp = "width:120px;background:linear-gradient(90deg";
  for (const unsigned colour : strain_colours) ramp += fmt::format(",#{:06x}", colour);
  legend += swatch(ramp + ')', fmt::format("Strain from 0 to {:g}% or more", 100 * full_strain));
  return block("legend", legend);
}

}  // namespace muslin
