#pragma once

#include <span>

#include "command.hpp"
#include "jobs/photos/photo_file.hpp"
#include "options.hpp"

namespace muslin::cli {

std::vector<MeasuredPhoto> measure_paths(std::span<const std::string> paths,
                                         const Arguments& arguments, bool keep_pictures,
                                         Output& output);

/// Prints a table of drapes and their means. In JSON the drapes are listed under `key`, with
/// their names under "file" if that key is "images".
void print_drapes(std::span<const Drape> drapes, std::span<const std::string> names,
                  const std::string& key, Output& output);

}  // namespace muslin::cli
