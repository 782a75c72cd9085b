#pragma once

#include <span>
#include "lab/calibrate/drape_parameters.hpp"

namespace muslin {

/// What the surrogate expects of single drops.
struct Prediction {
  Statistics mean{};
  Statistics deviation{};
};

/// A perceptron from a parameter set to a prediction, with two hidden layers of tanh.
namespace network {

inline constexpr int inputs = std::tuple_size_v<DrapeParameters>;
inline constexpr int statistics = std::tuple_size_v<Statistics>;
inline constexpr std::array widths{inputs, 48, 48, 2 * statistics};
inline constexpr int layers = count(widths) - 1;

/// A layer has a row of weights for each of its inputs, and then a row of biases.
constexpr int first_weight(int layer) {
  int sum = 0;
  for (int i = 0; i < layer; ++i) sum += (widths[i] + 1) * widths[i + 1];
  return sum;
}
inline constexpr int weight_count = first_weight(layers);

/// The values of each layer. The last has the means, and then the logarithms of the deviations.
using Activity = std::array<std::array<float, widths.back()>, widths.size()>;

Activity run(std::span<const float, weight_count> weights, const DrapeParameters& parameters);

Prediction prediction(std::span<const float, weight_count> weights,
                      const DrapeParameters& parameters);

}  // namespace network

}  // namespace muslin
