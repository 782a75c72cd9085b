#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "yarn/draft.hpp"

namespace muslin {

/// A draft's name, or a file beside `folder`: WIF, a picture, or rows of 0 and 1.
Draft read_draft(const std::string& name, const std::filesystem::path& folder,
                 std::vector<std::string>& warnings);

/// WIF 1.1, as programs really write it. `file` is for messages.
Draft parse_wif(std::string_view text, const std::string& file, std::vector<std::string>& warnings);

}  // namespace muslin
