// Advances the block of cells that a work-item of a GPU sweep holds.

#include "gpu/block_coefficients.cl"
#include "gpu/register_accessor.cl"
#include "stencil/time_integration.cl"

// The cells of a block that are in the tile's output, and not in its overlap. Relative to the block's first cell.
typedef struct {
  int begin[2];
  int end[2];
} hc_OutputRange;

HC_INLINE hc_OutputRange hc_get_output_range(hc_Box result, hc_Index corner) {
  hc_OutputRange output = {{0, 0}, {HC_CELLS_X, HC_CELLS_Y}};
  HC_UNROLL for (int axis = 0; axis < (DIMS == 3 ? 2 : 1); ++axis) {
    output.begin[axis] = (int)hc_clamp_long(result.begin.at[axis] - corner.at[axis], 0, output.end[axis]);
    output.end[axis] = (int)hc_clamp_long(result.end.at[axis] - corner.at[axis], 0, output.end[axis]);
  }
  return output;
}

HC_INLINE bool hc_is_output(hc_OutputRange output, int x, int y) {
  return x >= output.begin[0] && x < output.end[0] && y >= output.begin[1] && y < output.end[1];
}

#define HC_SKIPS_OVERLAP (DIMS > 1 && HC_SUBSTEP_COUNT == 1 && HC_HAS_REGISTER_HALO)

// Computes `block` from the middle slice of `registers`, whose first cell is `corner`. If `coefficients` is not null,
// applies the box stage to `block` instead. Returns the fault bits of the cells in `output`.
HC_INLINE int hc_apply_to_block(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                const hc_Registers* registers, hc_Index corner, long offset, hc_OutputRange output,
                                const hc_BlockCoefficients* coefficients, hc_Block* block) {
  const bool applies_box_stage = coefficients != 0;
  int faults = 0;
  HC_FOR_ROWS(y)
    HC_FOR_VECTORS(first) {
      // Only a later substep needs the overlap, whose input another tile may be overwriting in an in-place update.
      if (HC_SKIPS_OVERLAP && !hc_is_output(output, first, y)) continue;
      HC_UNROLL for (int n = 0; n < HC_VECTOR_WIDTH; ++n) {
        const int x = first + n;
        const hc_StencilAccessor accessor = {context, registers, offset, x, y};
        const hc_Index index = hc_shift_index(hc_shift_index(corner, 0, x), 1, y);
        real next[HC_WRITTEN_ARRAY_COUNT];
        HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) next[array] =
            applies_box_stage ? block->cells[array][y][x] : 0;
        const int fault = applies_box_stage ? hc_apply_box_stage(context, time_row, stage, &accessor, index, false,
                                                                 hc_get_block_coefficient(coefficients, 0, x, y),
                                                                 hc_get_block_coefficient(coefficients, 1, x, y), next)
                                            : hc_advance_cell(context, time_row, stage, &accessor, index, false, next);
        faults |= hc_is_output(output, x, y) ? fault : 0;
        HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) block->cells[array][y][x] = next[array];
      }
    }
  return faults;
}

// One substep: the stencil stage, then the box stage where it applies.
HC_INLINE int hc_advance_block(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                               const hc_Registers* registers, hc_Index corner, long offset, hc_OutputRange output,
                               bool has_box_stage, hc_Block* block) {
  const int faults = hc_apply_to_block(context, time_row, stage, registers, corner, offset, output, 0, block);
  if (!has_box_stage || !hc_intersects_stage_box(context, hc_make_box(corner, HC_CELLS_X, HC_CELLS_Y, 1), DIMS))
    return faults;
  const hc_BlockCoefficients coefficients = hc_compute_block_coefficients(context, corner);
  return faults | hc_apply_to_block(context, time_row, stage, registers, corner, offset, output, &coefficients, block);
}

// A row's last vector may extend into the ghost region.
HC_INLINE void hc_store_output(const hc_KernelContext* context, long offset, const hc_Block* block,
                               hc_OutputRange output) {
  HC_FOR_ROWS(y)
    HC_FOR_VECTORS(x) {
      if (hc_is_output(output, x, y)) hc_store_vector(context, offset, block, x, y);
    }
}

// In 2D and 3D, a work-group's tile has `tile_slices` slices.
HC_INLINE hc_Index hc_get_tile_size(long tile_slices) {
  const hc_Index size = {{HC_STRIDE_X, HC_STRIDE_Y, 1}};
  return hc_set_component(size, HC_SLAB_AXIS, tile_slices);
}
