#pragma once

#include "model/controls.hpp"
#include "model/model.hpp"

namespace muslin {

/// The same fabrics, weights, pins, gas and colliders, on the model's proxy.
Model coarse_model(const Model& fine);

/// What holds vertices of the model then holds the nearest of its proxy.
Controls coarse_controls(const Controls& controls, const Model& fine);

/// The proxy's vertex that a vertex of the model follows most.
int leader_of(const Proxy& proxy, int vertex);

}  // namespace muslin
