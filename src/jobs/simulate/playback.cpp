#include "jobs/simulate/playback.hpp"

#include <utility>
#include "muslin/error.hpp"

namespace muslin {

std::vector<Vec3> with_colliders(std::vector<Vec3> cloth, const Model& model, double time,
                                 std::span<const RigidState> rigids) {
  const int first = count(cloth);
  for (int collider = 0; collider < model.surfaces.colliders(); ++collider) {
    model.add_collider_points(collider, time, cloth);
  }
  displace(model.surfaces, model.rigids, rigids, std::span(cloth).subspan(first));
  return cloth;
}

TornModel Playback::model_in(int frame) const {
  Rips rips = present_.rips;
  for (Triangle& triangle : rips.triangles) {
    for (int& vertex : triangle) vertex = present_.rips.ancestor(vertex, whole_.vertices(), frame);
  }
  rips.copies.resize(present_.rips.copies_by(frame));
  return {whole_, rips};
}

std::vector<Vec3> Playback::points_in(int frame) const {
  // A written vertex keeps a fixed offset from the simulated one that it follows.
  const std::vector<std::vector<Vec3>> written_now = outputs_.positions(present_);
  std::vector<Vec3> points(whole_.vertices() + present_.rips.copies_by(frame));
  for (int cloth = 0; cloth < whole_.surfaces.cloths; ++cloth) {
    const std::vector<Vec3> written = recorder_.read(frame, cloth);
    for (int vertex = 0; vertex < count(written); ++vertex) {
      const int leader = outputs_.leader_of(cloth, vertex);
      if (leader < 0) continue;
      const Vec3 offset = written_now[cloth][vertex] - present_.pose.positions[leader];
      points[present_.rips.ancestor(leader, whole_.vertices(), frame)] = written[vertex] - offset;
    }
  }
  const bool has_rigids = frame < count(rigids_) && rigids_[frame].size() == whole_.rigids.size();
  if (!has_rigids && !whole_.rigids.empty()) throw Error("the checkpoint lacks a frame's bodies");
  return with_colliders(std::move(points), whole_, recorder_.time_of(frame),
                        has_rigids ? rigids_[frame] : std::span<const RigidState>());
}

}  // namespace muslin
