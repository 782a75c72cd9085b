#pragma once

#include "jobs/import/imported.hpp"

namespace muslin {

// These turn Imported::others into a fabric's values, and warn of what they estimate or leave out.

/// Young's modulus gives the stretch and the shear that the record does not. It comes before
/// with_lab().
void use_modulus(const Imported& imported, Fabric& fabric, std::vector<std::string>& warnings);

/// A bending test on the bias gives the rigidity there. It comes after with_lab().
void use_bias_bending(Imported& imported, Fabric& fabric, std::vector<std::string>& warnings);

}  // namespace muslin
