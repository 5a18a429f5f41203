// The 2D and 3D GPU sweep for stencils too wide for temporal blocking: one substep per launch. A work-item streams its
// block along the slab axis and keeps that column of cells in registers. It reads lateral neighbours through the cache.

#include "common/sweep_arguments.cl"
#include "gpu/register_block.cl"
#include "gpu/register_boundary.cl"

// Loads the x halo and computes its ghost cells. Filling them in memory would need a strided access to every row.
HC_INLINE void hc_load_row_ends(const hc_KernelContext* context, hc_Registers* registers, hc_Index corner, long offset,
                                hc_BoundaryDistances boundaries) {
#if HC_HAS_REGISTER_HALO_X
  HC_FOR_EXCHANGED_ROWS(array, y) {
    global const real* row = context->in[array] + offset + y * context->slab.layout.pitch[1];
    HC_UNROLL for (int n = 0; n < 2 * RADIUS; ++n) {
      const int x = hc_get_halo_position(n, HC_CELLS_X);
      hc_get_exchanged_row(registers, array, y)[x] =
          hc_load_vector(row + (x & -HC_VECTOR_WIDTH)).cells[x & (HC_VECTOR_WIDTH - 1)];
    }
  }
  hc_apply_slice_boundary(context, context->time_table, registers, corner, boundaries);
#endif
}

// The compiler spreads a slice's loads over the loop, so each would otherwise wait for memory in turn.
HC_INLINE void hc_prefetch_slice(const hc_KernelContext* context, long offset) {
  const long lead = RADIUS * context->slab.layout.pitch[HC_SLAB_AXIS];
  HC_UNROLL for (int array = 0; array < HC_ACCESSED_ARRAY_COUNT; ++array) {
    if (!hc_is_box_stage_input[array])
      hc_prefetch_block(context, array, offset + (array < HC_REGISTER_ARRAY_COUNT ? lead : 0));
  }
}

kernel __attribute__((reqd_work_group_size(HC_GROUP_X * HC_GROUP_Y, 1, 1))) void hc_sweep(HC_SWEEP_PARAMETERS,
                                                                                          const long tile_slices) {
  HC_DECLARE_CONTEXT;
  hc_fix_pitches(&context.slab.layout);
  const hc_Box tile =
      hc_get_tile(hc_get_swept_box(&context, begin, end), hc_get_tile_size(tile_slices), get_group_id(0));
  hc_Index corner =
      hc_shift_index(hc_shift_index(tile.begin, 0, hc_get_item_x() * HC_CELLS_X), 1, hc_get_item_y() * HC_CELLS_Y);
  if (!hc_contains(tile, corner)) return;
  const hc_OutputRange output = hc_get_output_range(tile, corner);
  const hc_BoundaryDistances boundaries = hc_get_boundary_distances(&context, corner);
  const long pitch = context.slab.layout.pitch[HC_SLAB_AXIS];
  long offset = hc_get_offset(slab.layout, corner);

  hc_Registers registers;
  hc_clear_registers(&registers);
  hc_Block block;
  HC_UNROLL for (int slice = 1; slice <= HC_NEWEST_SLICE; ++slice) {
    hc_load_block(&context, HC_REGISTER_ARRAY_COUNT, offset + (slice - 1 - RADIUS) * pitch, &block);
    hc_insert_slice(&registers, slice, &block);
  }

  int faults = 0;
  HC_NO_UNROLL for (int remaining = (int)hc_get_extent(tile, HC_SLAB_AXIS); remaining > 0; --remaining) {
    hc_load_block(&context, HC_REGISTER_ARRAY_COUNT, offset + RADIUS * pitch, &block);
    if (remaining > 1) hc_prefetch_slice(&context, offset + pitch);
    hc_shift_registers(&registers);
    hc_insert_slice(&registers, HC_NEWEST_SLICE, &block);
    hc_load_row_ends(&context, &registers, corner, offset, boundaries);
    faults |=
        hc_advance_block(&context, context.time_table, first_stage, &registers, corner, offset, output, true, &block);
    // Without a condition on the store, the loads that feed it start early.
    if (HC_CELLS_X == HC_VECTOR_WIDTH && HC_CELLS_Y == 1) {
      hc_store_vector(&context, offset, &block, 0, 0);
    } else {
      hc_store_output(&context, offset, &block, output);
    }
    offset += pitch;
    ++corner.at[HC_SLAB_AXIS];
  }
  hc_report_fault(&context, faults);
}
