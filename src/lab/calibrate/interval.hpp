#pragma once

#include "lab/calibrate/methods.hpp"

namespace muslin {

/// Sets the uncertainties of the bending length, and the interval that they add up to.
void set_interval(std::span<const Drape> photos, const Rig& rig, Fitted& fitted);

}  // namespace muslin
