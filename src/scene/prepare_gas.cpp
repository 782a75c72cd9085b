#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/describe.hpp"
#include "base/text.hpp"
#include "scene/preparing.hpp"

namespace muslin {
namespace {

std::vector<Chamber> chambers_of(const Mesh& mesh, const Gas& gas) {
  Mesh outward = mesh;
  orient_outward(outward);
  const std::vector<int> pieces = pieces_of(mesh);
  std::map<int, Chamber> by_piece;
  for (int index = 0; index < count(mesh.triangles); ++index) {
    Chamber& chamber =
        by_piece.try_emplace(pieces[mesh.triangles[index][0]], Chamber{gas}).first->second;
    chamber.triangles.push_back(index);
    chamber.inward.push_back(outward.triangles[index] != mesh.triangles[index]);
    chamber.area += norm(area_vector(gather(mesh.positions, mesh.triangles[index])));
  }
  std::vector<Chamber> chambers;
  for (auto& [piece, chamber] : by_piece) {
    chamber.enclose(mesh.triangles);
    chambers.push_back(std::move(chamber));
  }
  return chambers;
}

void refuse_holes(const SceneKey& key, const PreparedScene::Cloth& cloth) {
  constexpr int most_listed = 5;
  std::vector<std::string> places;
  int holes = 0;
  for (const Chamber& chamber : cloth.chambers) {
    for (const std::vector<int>& loop : chamber.enclosure.holes) {
      if (++holes > most_listed) continue;
      Vec3 middle;
      for (const int vertex : loop) middle += cloth.welded.mesh.positions[vertex] / count(loop);
      places.push_back(fmt::format("{} around {}, at vertex {}", counted(count(loop), "edge"),
                                   describe(middle), cloth.welded.source_vertices[loop[0]]));
    }
  }
  if (holes == 0) return;
  key.fail(
      fmt::format("gas needs a closed mesh, but '{}' is open, with {}: {}{}; close it, "
                  "or set cap_holes = true",
                  cloth.source.name, counted(holes, "hole"), fmt::join(places, "; "),
                  holes > most_listed ? "; and more" : ""));
}

}  // namespace

void prepare_gas(const Scene::Gas& gas, PreparedScene::Cloth& cloth, const SceneKey& key) {
  const Mesh& mesh = cloth.welded.mesh;
  constexpr std::array kinds{Gas::Kind::sealed, Gas::Kind::held, Gas::Kind::volume};
  cloth.chambers = chambers_of(mesh, {kinds.at(static_cast<int>(gas.kind)), gas.keys, gas.density});
  if (!gas.cap_holes) refuse_holes(key, cloth);
  for (const Chamber& chamber : cloth.chambers) {
    if (gas.kind == Scene::Gas::Kind::held_pressure ||
        chamber.enclosure.volume(mesh.positions) > 1e-5 * std::pow(chamber.area, 1.5)) {
      continue;
    }
    key.fail(fmt::format("the piece near {} starts without a volume; use held_pressure",
                         describe(mesh.positions[chamber.enclosure.vertices[0]])));
  }
  for (const Chamber& chamber : cloth.chambers) {
    for (int i = 0; i < count(chamber.triangles); ++i) {
      cloth.cut.patches[chamber.triangles[i]].outward = chamber.inward[i] ? -1 : 1;
    }
  }
}

}  // namespace muslin
