#pragma once

#include <tuple>
#include <vector>

#include "base/serialise.hpp"
#include "solvers/interface/stillness.hpp"
#include "solvers/realtime/contact/contacts.hpp"
#include "solvers/realtime/grips.hpp"

namespace muslin {

/// What the realtime solver carries from one drive to the next, besides the physical state. Any of
/// the lists may be empty.
struct RealtimeMemory {
  std::vector<float> shell;
  ContactMemory contacts;
  std::vector<Grips::Aim> aims;
  Stillness stillness;
};

auto fields_of(Is<Float3> auto& a) { return std::tie(a.x, a.y, a.z); }
auto fields_of(Is<Grips::Aim> auto& a) { return std::tie(a.vertex, a.target); }
auto fields_of(Is<Ballast::Masses> auto& a) { return std::tie(a.all, a.against_colliders); }
auto fields_of(Is<EdgeAndFace> auto& a) { return std::tie(a.edge, a.face); }
auto fields_of(Is<MovingColliders::Dent> auto& a) { return std::tie(a.point, a.depth, a.velocity); }
auto fields_of(Is<Candidate> auto& a) {
  return std::tie(a.points, a.separation, a.shear, a.range, a.full_range, a.friction, a.is_creased);
}
auto fields_of(Is<ContactMemory> auto& a) {
  return std::tie(a.touching, a.dents, a.ballast, a.crossings, a.suspects, a.ages, a.turn,
                  a.solid_touches);
}
auto fields_of(Is<RealtimeMemory> auto& a) {
  return std::tie(a.shell, a.contacts, a.aims, a.stillness);
}

}  // namespace muslin
