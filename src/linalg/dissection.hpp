#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "linalg/pattern.hpp"

namespace muslin {

/// One step of multifrontal elimination (Duff and Reid 1983): a dense matrix whose rows are its
/// pivots, padded to whole Lanes, and then its border.
struct Front {
  struct Element {
    std::size_t first_value = 0;
    std::vector<int> rows;               ///< The front's rows that it touches, ascending.
    std::vector<std::uint16_t> sources;  ///< Which value each entry of their lower triangle takes.
  };

  std::vector<int> pivots;          ///< Unknowns that no element outside this subtree touches.
  std::vector<int> border;          ///< The subtree's other unknowns, in order of elimination.
  std::vector<int> rows_in_parent;  ///< Of each border unknown; ascending.
  std::vector<Element> elements;    ///< Leaves only.
  std::vector<int> children;        ///< None, or two.
  int subtree_elements = 0;
};

/// The order of elimination for one pattern, whatever its values.
struct EliminationTree {
  int size = 0;               ///< Unknowns, those that no element touches included.
  std::vector<Front> fronts;  ///< Children before their parent; the root is last.
};

/// Nested dissection (George 1973): halves the elements by planes, again and again.
EliminationTree dissect(const Pattern& pattern);

}  // namespace muslin
