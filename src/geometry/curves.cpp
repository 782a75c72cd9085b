#include "geometry/curves.hpp"
#include "base/parallel.hpp"

namespace muslin {
namespace {

void add(CurveCensus& sum, const CurveCensus& part) {
  sum.curves += part.curves;
  sum.points += part.points;
  sum.box = merged(sum.box, part.box);
  sum.widest = std::max(sum.widest, part.widest);
  sum.tiles.insert(sum.tiles.end(), part.tiles.begin(), part.tiles.end());
}

}  // namespace

std::vector<CurveCensus> take_census(const CurveStream& stream) {
  std::vector<CurveCensus> census(stream.sets.size());
  parallel_for(count(census), 1, [&](int tile) {
    const Curves curves = stream.make(tile);
    CurveCensus own{.curves = count(curves.sizes), .points = count(curves.points)};
    for (const CurvePoint& point : curves.points) {
      own.box = merged(own.box, box_around(point.position()));
      own.widest = std::max(own.widest, point.radius);
    }
    if (own.points > 0) own.tiles = {tile};
    census[tile] = own;
  });
  return census;
}

CurveCensus total(std::span<const CurveCensus> census) {
  CurveCensus sum;
  for (const CurveCensus& part : census) add(sum, part);
  return sum;
}

CurveCensus total(std::span<const CurveCensus> census, const CurveStream& stream, CurveSet set) {
  CurveCensus sum;
  for (int tile = 0; tile < count(census); ++tile) {
    if (stream.sets[tile] == set) add(sum, census[tile]);
  }
  return sum;
}

}  // namespace muslin
