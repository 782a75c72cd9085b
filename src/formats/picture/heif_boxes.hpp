#pragma once

#include <string>

namespace muslin {

/// A HEIF file without the references that its main picture does not need. libheif before 1.18
/// refuses a gain map or metadata that serves several pictures, as in each photo of iOS 18.
/// No byte of a picture moves. Throws Error if the boxes are damaged.
std::string with_plain_references(std::string bytes);

}  // namespace muslin
