#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fabric/lab_data.hpp"
#include "lab/instruments/kes_tests.hpp"
#include "options.hpp"

#include "jobs/report/kes_plot.hpp"
#include "muslin/files.hpp"

namespace muslin::cli {
namespace {

TensileSettings tensile_settings(const Arguments& arguments, Direction direction) {
  TensileSettings settings{.direction = direction,
                           .load = arguments.quantity("--load", quantities::load)};
  settings.width = arguments.quantity("--width", quantities::clamped_side).value_or(settings.width);
  settings.length =
      arguments.quantity("--length", quantities::clamped_side).value_or(settings.length);
  return settings;
}

void print_values(const KesTest& test, const Fabric& fabric, std::optional<int> mode,
                  Output& output) {
  output.text = fmt::format("{:<5} {:>9} {:>9}\n", "", "read", "input");
  for (const LabSymbol& symbol : lab_symbols()) {
    const auto read = test.values.find(std::string(symbol.name()));
    if (symbol.instrument() != "kes" || read == test.values.end()) continue;
    const auto input =
        fabric.lab && mode ? value_for(*fabric.lab, symbol.key, *mode) : std::nullopt;
    const std::string_view unit = symbol.quantity.si_unit;
    constexpr double rounding_noise = 1e-7;
    output.text += fmt::format("{:<5} {:>9.4g} {:>9}  {}\n", symbol.name(),
                               std::abs(read->second) < rounding_noise ? 0 : read->second,
                               input ? fmt::format("{:.4g}", *input / unit_size(unit)) : "-", unit);
  }
}

void run_test(KesKind kind, const Arguments& arguments, Output& output) {
  const Fabric fabric = read_fabric(arguments.all("FABRIC").front());
  const auto csv = arguments.output("--csv", ".csv");
  const auto plot = arguments.output("--plot", ".svg");
  const Direction direction = direction_of(arguments);
  KesTest test;
  if (kind == KesKind::tensile) test = tensile_test(fabric, tensile_settings(arguments, direction));
  if (kind == KesKind::shear) test = shear_test(fabric, direction);
  if (kind == KesKind::bend) test = bend_test(fabric, direction);

  output.json = {{"kes", test.values}, {"curve", Json::array()}};
  for (const Vec2 point : test.curve) output.json["curve"].push_back({point.x, point.y});
  const std::optional<int> mode = mode_of(kind, direction);
  print_values(test, fabric, mode, output);
  output.warnings = test.warnings;
  output.met_tolerance = test.converged;

  const CurveKind& axes = curve_kind(mode_of(kind, Direction::warp).value());
  const std::string along = arguments.text("--direction").value_or("warp");
  if (csv) output.write(*csv, curve_csv(axes, along, test.curve));
  if (!plot) return;
  const double largest = std::ranges::max(test.curve, {}, &Vec2::x).x;
  output.write(*plot,
               kes_plot(fmt::format("{}: {} test, {}", fabric.name, axes.test, along), axes,
                        test.curve, mode ? input_curve(fabric, *mode, largest) : InputCurve()));
}

Command test_command(KesKind kind, const std::string& name, const std::string& help) {
  return {
      name,
      help,
      {fabric_option(),
       direction_option(),
       {"--csv", "F.csv", "Write the curve, in SI units"},
       {"--plot", "F.svg", "Draw the curve over the fabric's input"}},
      [kind](const Arguments& arguments, Output& output) { run_test(kind, arguments, output); }};
}

}  // namespace

Command tensile_command() {
  Command command =
      test_command(KesKind::tensile, "lab tensile", "Pull a specimen and let it back, as KES does");
  command.options.push_back({"--load", "FORCE", "At which to turn back [500gf/cm]"});
  command.options.push_back({"--width", "SIZE", "Of the specimen [20cm]"});
  command.options.push_back({"--length", "SIZE", "Between the clamps [5cm]"});
  return command;
}

Command shear_command() {
  return test_command(KesKind::shear, "lab shear", "Shear a specimen to and fro, as KES does");
}

Command bend_command() {
  return test_command(KesKind::bend, "lab bend", "Bend a specimen to and fro, as KES does");
}

}  // namespace muslin::cli
