#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>
#include <filesystem>
#include "base/math.hpp"
#include "muslin/error.hpp"

namespace muslin {

template <typename Item>
const Item& item(const std::vector<Item>& items, double index, std::string_view kind) {
  if (!(index >= 0 && index < count(items))) {
    throw Error(fmt::format("there is no {} {}", kind, index));
  }
  return items[static_cast<std::size_t>(index)];
}

// Extensions are trees of plain values.

/// Null if the table does not have it.
const tinygltf::Value* extension_in(const tinygltf::ExtensionMap& extensions,
                                    const std::string& name);

/// 0 if it is absent.
int whole_number_in(const tinygltf::Value& table, const std::string& key);

/// Empty if it is absent.
std::string text_in(const tinygltf::Value& table, const std::string& key);

/// As much of that part of a buffer as there is.
std::string_view bytes_of(const tinygltf::Model& model, int buffer, std::size_t offset,
                          std::size_t size);

/// A glTF or GLB file's tables, and the numbers in its buffers. Errors do not name the file.
class GltfData {
 public:
  GltfData(std::string bytes, const std::filesystem::path& folder);

  [[nodiscard]] const tinygltf::Model& model() const { return model_; }

  /// Of an accessor. `size` is how many it must have, if not 0.
  std::vector<double> numbers(int accessor, std::size_t size = 0);
  std::vector<Vec3> vectors(int accessor, std::size_t size = 0);

  /// Counts numbers toward their limit, since a small file can name one accessor many times.
  void spend(double amount);

 private:
  struct Layout {
    int view = 0;
    std::size_t offset = 0;
    std::size_t rows = 0;
    int columns = 1;
    int type = 0;
    bool normalised = false;
  };
  [[nodiscard]] std::vector<double> viewed(const Layout& layout) const;

  tinygltf::Model model_;
  double spent_ = 0;
};

}  // namespace muslin
