#include "fabric/material.hpp"

#include "base/math.hpp"
#include "fabric/fabric.hpp"
#include "fabric/lab_data.hpp"

namespace muslin {

Material material_of(const Fabric& fabric) {
  Material material{.poisson = fabric.poisson, .curl = {fabric.curl.weft, fabric.curl.warp}};
  ByMode<double> slopes{};
  for (int mode = 0; mode < mode_count; ++mode) {
    slopes[mode] = stiffness_of(fabric, mode);
    if (!fabric.lab || !fabric.lab->responses[mode]) continue;
    const Response& response = *fabric.lab->responses[mode];
    const double slope = response.law.pieces[0].slope;
    slopes[mode] *= slope / response.stiffness;
    material.laws[mode] = scaled(response.law, 1 / slope);
    material.laws[mode].pieces[0].slope = 1;
  }
  material.laws[mode::weft_stretch].compression = fabric.compression;
  material.laws[mode::warp_stretch].compression = fabric.compression;
  // The stated stiffness is that with the other thread held, to which the weft's law adds.
  const auto [weft, warp, shear, weft_rigidity, warp_rigidity] = slopes;
  material.stretch = {weft, warp - square(fabric.poisson) * weft, shear};
  material.rigidity = {
      weft_rigidity, warp_rigidity,
      4 * twisting_rigidity(fabric.bending) * (fabric.lab ? fabric.lab->twist_share : 1)};
  return material;
}

Fabric without_hysteresis(Fabric fabric, double friction_share) {
  if (!fabric.lab) return fabric;
  LabData lab = *fabric.lab;
  for (std::optional<Response>& response : lab.responses) {
    if (!response) continue;
    response->law.friction *= friction_share;
    response->law.grip *= friction_share;
    response->law.loss *= friction_share;
    response->law = first_loading(response->law);
  }
  fabric.lab = std::make_shared<const LabData>(std::move(lab));
  return fabric;
}

}  // namespace muslin
