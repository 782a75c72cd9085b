#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "formats/files/output.hpp"
#include "formats/files/toml_text.hpp"
#include "formats/mesh/animation_file.hpp"
#include "geometry/box.hpp"

namespace muslin {
namespace {

std::string points_text(std::span<const Vec3> points) {
  std::string text;
  for (const auto [x, y, z] : points) {
    fmt::format_to(std::back_inserter(text), "{}({}, {}, {})", text.empty() ? "" : ", ",
                   static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
  }
  return text;
}

/// A prim's name is an identifier. The object's own is kept beside it, quoted as in TOML.
std::string prim_name(std::string name, std::set<std::string>& taken) {
  for (char& c : name) c = is_alphanumeric(c) ? c : '_';
  if (is_digit(name[0])) name.insert(0, "_");
  while (!taken.insert(name).second) name += '_';
  return name;
}

/// An array of integers: constant, or a sample in each of some frames.
std::string attribute_text(std::string_view name, const std::map<int, std::vector<int>>& samples) {
  if (samples.size() == 1) {
    return fmt::format("    int[] {} = [{}]\n", name, fmt::join(samples.at(0), ", "));
  }
  std::string text = fmt::format("    int[] {}.timeSamples = {{\n", name);
  for (const auto& [frame, values] : samples) {
    text += fmt::format("      {}: [{}],\n", frame, fmt::join(values, ", "));
  }
  return text + "    }\n";
}

std::string topology_text(const AnimatedMesh& object) {
  std::set<int> frames{0};
  for (const Rips::Copy& copy : object.rips.copies) frames.insert(copy.frame);
  std::map<int, std::vector<int>> sizes;
  std::map<int, std::vector<int>> vertices;
  std::map<int, std::vector<int>> uv_indices;
  for (const int frame : frames) {
    for (const PolyMesh::Face& face : ripped_mesh(object.mesh, object.rips, frame).faces) {
      sizes[frame].push_back(count(face));
      for (const auto [vertex, uv] : face) {
        vertices[frame].push_back(vertex);
        uv_indices[frame].push_back(std::max(uv, 0));
      }
    }
  }
  std::string text =
      attribute_text("faceVertexCounts", sizes) + attribute_text("faceVertexIndices", vertices);
  if (object.mesh.uvs.empty()) return text;
  std::vector<std::string> uvs;
  for (const auto [u, v] : object.mesh.uvs) {
    uvs.push_back(fmt::format("({}, {})", static_cast<float>(u), static_cast<float>(v)));
  }
  text += fmt::format(
      "    texCoord2f[] primvars:st = [{}] (\n      interpolation = \"faceVarying\"\n    )\n",
      fmt::join(uvs, ", "));
  return text + attribute_text("primvars:st:indices", uv_indices);
}

}  // namespace

std::string usda_head(double unit, int frames, double fps) {
  std::string text = fmt::format(
      "#usda 1.0\n(\n  defaultPrim = \"muslin\"\n  upAxis = \"Y\"\n  metersPerUnit = {}\n", unit);
  if (frames > 1) {
    text += fmt::format(
        "  startTimeCode = 0\n  endTimeCode = {0}\n  timeCodesPerSecond = {1}\n  framesPerSecond = "
        "{1}\n",
        frames - 1, fps);
  }
  return text + ")\n\ndef Xform \"muslin\"\n{\n";
}

void write_usda(FileWriter& file, const Animation& animation) {
  const double stage_unit = animation.meshes[0].unit;
  file.write(usda_head(stage_unit, animation.frames, animation.fps));
  std::set<std::string> names;
  for (int mesh = 0; mesh < count(animation.meshes); ++mesh) {
    const AnimatedMesh& object = animation.meshes[mesh];
    file.write(fmt::format(
        "  def Mesh \"{}\" (\n    customData = {{ string name = {} }}\n  )\n  {{\n"
        "    uniform token subdivisionScheme = \"none\"\n"
        "    uniform bool doubleSided = 1\n{}",
        prim_name(object.name, names), toml_string(object.name), topology_text(object)));
    if (object.unit != stage_unit) {
      file.write(
          fmt::format("    float3 xformOp:scale = ({0}, {0}, {0})\n    uniform token[] "
                      "xformOpOrder = [\"xformOp:scale\"]\n",
                      object.unit / stage_unit));
    }
    std::string extents;
    file.write("    point3f[] points.timeSamples = {\n");
    for (int frame = 0; frame < animation.frames; ++frame) {
      const std::vector<Vec3> points = animation.positions(frame, mesh);
      const Box3 box = bounds(points);
      file.write(fmt::format("      {}: [{}],\n", frame, points_text(points)));
      extents +=
          fmt::format("      {}: [{}],\n", frame, points_text(std::array{box.low, box.high}));
    }
    file.write(
        fmt::format("    }}\n    float3[] extent.timeSamples = {{\n{}    }}\n  }}\n", extents));
  }
  file.write("}\n");
}

}  // namespace muslin
