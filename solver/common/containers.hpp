// Replacements for the C++23 range members of the standard containers, which GCC 13 lacks.
#pragma once

#include <iterator>

namespace halocline {

// Equivalent to `sequence.append_range(range)`. `range` must not overlap `sequence`.
template <typename Sequence, typename Range>
void append_range(Sequence& sequence, const Range& range) {
  sequence.insert(sequence.end(), std::begin(range), std::end(range));
}

// Equivalent to `container.insert_range(range)` of a set or a map.
template <typename AssociativeContainer, typename Range>
void insert_range(AssociativeContainer& container, const Range& range) {
  container.insert(std::begin(range), std::end(range));
}

}  // namespace halocline
