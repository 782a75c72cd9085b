#include "fabric/values.hpp"

#include "fabric/quantities.hpp"

namespace muslin {

std::vector<FabricValue> values_of(const Fabric& fabric, int digits) {
  std::vector<FabricValue> values;
  const auto add = [&](std::string_view key, std::optional<double> value,
                       const Quantity& quantity) {
    if (value) values.push_back({key, format_quantity(*value, usual_unit(quantity), digits)});
  };
  add("weight", fabric.weight, quantities::weight);
  add("thickness", fabric.thickness, quantities::thickness);
  add("friction", fabric.friction, quantities::friction);
  add("stretch.warp", fabric.stretch.warp, quantities::stretch);
  add("stretch.weft", fabric.stretch.weft, quantities::stretch);
  add("stretch.shear", fabric.stretch.shear, quantities::shear);
  add("bending.warp", fabric.bending.warp, quantities::rigidity);
  add("bending.weft", fabric.bending.weft, quantities::rigidity);
  add("bending.bias", fabric.bending.bias, quantities::rigidity);
  return values;
}

}  // namespace muslin
