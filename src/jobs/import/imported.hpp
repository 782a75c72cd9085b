#pragma once

#include <map>
#include <string>
#include <vector>

#include "fabric/lab_record.hpp"

namespace muslin {

/// A fabric as a file states it, before any law is made of its record.
struct Imported {
  Fabric fabric;  ///< What it lacks is zero.
  LabRecord record;
  std::string place;  ///< In the file.

  /// Of its values, by "kes.B.warp", "kes.G", "weight" and so on.
  std::map<std::string, std::string> places;

  /// Values that a record has no place for, in SI: "fast.C.bias", "modulus.warp", "poisson".
  std::map<std::string, double> others;
  std::vector<std::string> notes;  ///< For the head of its fabric file.
};

}  // namespace muslin
