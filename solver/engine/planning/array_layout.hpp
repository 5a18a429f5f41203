// The offsets of a slab's cells in each of its buffers. The slabs of a run have the same pitches.
#pragma once

#include <array>

#include "engine/planning/kernel_config.hpp"

namespace halocline {

struct ArrayLayout {
  ArrayLayout() = default;
  ArrayLayout(const Model& model, const BlockingDepth& depth, Range slices);

  int axis = 0;                         // the slab axis
  std::array<bool, 2> has_neighbour{};  // per [low, high] end of the slab axis: whether a neighbour supplies a halo
  Index halo = 0;
  Box owned;
  Box padded;        // `owned` with its halos and ghost cells
  Index origin = 0;  // the offset of cell (0, 0, 0), which may lie outside the buffer
  Index3 pitch{1, 0, 0};
  Index size = 0;  // reals per buffer

  [[nodiscard]] Range get_slices() const { return {owned.begin[axis], owned.end[axis]}; }
  [[nodiscard]] Range get_slices_with_halos() const;
  [[nodiscard]] Index get_slice_pitch() const { return pitch[axis]; }
  // The buffer offset of `slice`, including its ghost cells.
  [[nodiscard]] Index get_slice_start(Index slice) const;
  // The offset from the start of a slice to cell x = 0 of its row `row`.
  [[nodiscard]] Index get_row_start(Index row) const;
};

// The buffers per channel: two for each stored array, and one for each array that steps do not write.
int get_buffer_count(const Model& model, const BlockingDepth& depth);

}  // namespace halocline
