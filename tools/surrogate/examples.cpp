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

Recipe random_recipe(int index) {
  Random random(series, index);
  Recipe recipe{};
  for (int i = 0; i < count(recipe); ++i) {
    recipe[i] = random.uniform(recipe_ranges[i].low, recipe_ranges[i].high);
  }
  // Most rigs are the standard one, most fabrics curl little, and typed-in ones are flawless.
  if (random.uniform() < 0.4) recipe[ingredient::disc] = Rig().disc / Rig().specimen;
  recipe[ingredient::curl] *= std::sqrt(random.uniform());
  if (random.uniform() < 0.3) {
    recipe[ingredient::curl] = recipe[ingredient::unevenness] = recipe[ingredient::cockle] = 0;
  }
  return recipe;
}

Example simulate(int index) {
  const Recipe recipe = random_recipe(index);
  const Rig rig{.disc = recipe[ingredient::disc] * Rig().specimen};
  Fabric fabric = bent_as(recipe, default_prior(0.15), rig);
  const double tension = fabric.weight * standard_gravity * overhang(rig);
  const double stretch = tension * std::exp(recipe[ingredient::stretch]);
  fabric.stretch = {stretch, stretch, tension * std::exp(recipe[ingredient::shear])};
  const Drop drop = Drapemeter{fabric, rig, default_resolution(rig)}.drop(series, index);
  return drop.report.converged ? Example{recipe, statistics_of(drop.drape, rig)} : Example();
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
                [](const Example& example) { return example.recipe[ingredient::disc] == 0; });
  return examples;
}

}  // namespace muslin
