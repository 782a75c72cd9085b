#include "lab/calibrate/drape_parameters.hpp"
#include "fabric/fabric.hpp"
#include "fabric/material.hpp"
#include "lab/calibrate/response.hpp"
#include "lab/drape/rig.hpp"

namespace muslin {

DrapeParameters parameters_of(const Fabric& fabric, const Rig& rig) {
  const double length = mean_bending_length(fabric);
  const double tension = fabric.weight * standard_gravity * overhang(rig);
  const Vec3 stretch = material_of(fabric).stretch;
  return {rig.disc / rig.specimen,
          std::log(length / overhang(rig)),
          std::abs(std::log(fabric.bending.warp / fabric.bending.weft)),
          std::log(relative_twist(fabric.bending)),
          std::log(stretch.z / tension),
          std::log(std::sqrt(stretch.x * stretch.y) / tension),
          (fabric.curl.warp + fabric.curl.weft) / 2 * length,
          fabric.irregular.stiffness,
          fabric.irregular.curvature * length};
}

Fabric bent_as(const DrapeParameters& parameters, Fabric prior, const Rig& rig) {
  const double length = overhang(rig) * std::exp(parameters[parameter::length]);
  const double rigidity = rigidity_for(length, prior.weight);
  const double lean = std::exp(std::copysign(parameters[parameter::anisotropy] / 2,
                                             prior.bending.warp - prior.bending.weft));
  prior.bending = {.warp = rigidity * lean, .weft = rigidity / lean};
  if (const double twist = parameters[parameter::twist]; std::abs(twist) > 1e-9) {
    prior.bending.bias = bias_for(prior.bending, std::exp(twist));
  }
  const double more_curl =
      parameters[parameter::curl] / length - (prior.curl.warp + prior.curl.weft) / 2;
  prior.curl = {prior.curl.warp + more_curl, prior.curl.weft + more_curl};
  prior.irregular = {.stiffness = parameters[parameter::unevenness],
                     .curvature = parameters[parameter::cockle] / length,
                     .size = overhang(rig) / 2,
                     .seed = prior.irregular.seed};
  return prior;
}

Statistics statistics_of(const Drape& drape, const Rig& rig) {
  const double least_depth = least_fold_depth * rig.specimen / Rig().specimen;
  Statistics statistics{nominal_log_length(drape.coefficient),
                        std::sqrt(count(prominences(drape.radius, least_depth)))};
  for (int k = 0; k < spectrum_terms; ++k) {
    statistics[statistic::spectrum + k] = std::sqrt(drape.spectrum.at(k));
  }
  return statistics;
}

}  // namespace muslin
