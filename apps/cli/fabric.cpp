#include "fabric/fabric.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "command.hpp"
#include "fabric/values.hpp"
#include "muslin/files.hpp"

namespace muslin::cli {
namespace {

void run_show(const Arguments& arguments, Output& output) {
  Fabric fabric = read_fabric(arguments.all("FABRIC").front());
  const auto& [warp, weft, bias] = fabric.bending;
  fabric.bending.bias = bias_rigidity(fabric.bending);
  const auto length = [&](double rigidity) { return bending_length(rigidity, fabric.weight); };

  Json& json = output.json = {{"name", fabric.name}, {"weight", fabric.weight}};
  if (fabric.thickness) json["thickness"] = *fabric.thickness;
  if (fabric.friction) json["friction"] = *fabric.friction;
  json["stretch"] = {{"warp", fabric.stretch.warp},
                     {"weft", fabric.stretch.weft},
                     {"shear", fabric.stretch.shear}};
  json["bending"] = {{"warp", warp}, {"weft", weft}, {"bias", *bias}};
  json["bending_length"] = {
      {"warp", length(warp)}, {"weft", length(weft)}, {"bias", length(*bias)}};

  output.text = fmt::format("{:<15} {}\n", "name", fabric.name);
  for (const FabricValue& value : values_of(fabric)) {
    output.text += fmt::format("{:<15} {}\n", value.key, value.text);
  }
  output.text += fmt::format("bending length  {:.1f} mm warp, {:.1f} mm weft, {:.1f} mm bias\n",
                             1000 * length(warp), 1000 * length(weft), 1000 * length(*bias));
}

}  // namespace

Command show_command() {
  return {
      "fabric show", "Print a fabric's values", {{"FABRIC", "", "A fabric file", true}}, run_show};
}

}  // namespace muslin::cli
