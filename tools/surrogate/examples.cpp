#include "examples.hpp"
#include <fmt/core.h>
#include <cstring>
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "formats/files/file.hpp"
#include "formats/files/output.hpp"
#include "lab/drape/rig.hpp"
#include "lab/instruments/drapemeter.hpp"
#include "muslin/calibrate.hpp"

namespace muslin {
namespace {

constexpr std::uint64_t series = 0x5eed;

DrapeParameters random_parameters(int index) {
  Random random(series, index);
  DrapeParameters parameters{};
  for (int i = 0; i < count(parameters); ++i) {
    parameters[i] = random.uniform(parameter_ranges[i].low, parameter_ranges[i].high);
  }
  // Most rigs are the standard one, most fabrics curl little, and typed-in ones are flawless.
  if (random.uniform() < 0.4) parameters[parameter::disc] = Rig().disc / Rig().specimen;
  parameters[parameter::curl] *= std::sqrt(random.uniform());
  if (random.uniform() < 0.3) {
    parameters[parameter::curl] = parameters[parameter::unevenness] =
        parameters[parameter::cockle] = 0;
  }
  return parameters;
}

Example simulate(int index) {
  const DrapeParameters parameters = random_parameters(index);
  const Rig rig{.disc = parameters[parameter::disc] * Rig().specimen};
  Fabric fabric = bent_as(parameters, default_prior(0.15), rig);
  const double tension = fabric.weight * standard_gravity * overhang(rig);
  const double stretch = tension * std::exp(parameters[parameter::stretch]);
  fabric.stretch = {stretch, stretch, tension * std::exp(parameters[parameter::shear])};
  const Drop drop = Drapemeter{fabric, rig, default_resolution(rig)}.drop(series, index);
  return drop.report.converged ? Example{parameters, statistics_of(drop.drape, rig)} : Example();
}

}  // namespace

std::vector<Example> simulated_examples(int wanted, const std::filesystem::path& store) {
  const std::string stored = std::filesystem::exists(store) ? read_bytes(store) : "";
  std::vector<Example> examples(stored.size() / sizeof(Example));
  std::copy_n(stored.data(), examples.size() * sizeof(Example),
              reinterpret_cast<char*>(examples.data()));
  while (count(examples) < wanted) {
    constexpr int batch = 100;
    const int first = count(examples);
    examples.resize(first + batch);
    parallel_for(batch, 1, [&](int i) { examples[first + i] = simulate(first + i); });
    write_bytes(
        store, {reinterpret_cast<const char*>(examples.data()), examples.size() * sizeof(Example)});
    fmt::print(stderr, "{} of {} drops\n", examples.size(), wanted);
  }
  examples.resize(wanted);
  std::erase_if(examples,
                [](const Example& example) { return example.parameters[parameter::disc] == 0; });
  return examples;
}

}  // namespace muslin
