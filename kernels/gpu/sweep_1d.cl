// The 1D GPU sweep: many substeps per launch. Each work-item keeps its cells in registers and exchanges only halos.

#include "common/sweep_arguments.cl"
#include "gpu/register_block.cl"
#include "gpu/register_boundary.cl"

typedef struct {
  hc_Index corner;  // the first cell of this work-item's block
  hc_OutputRange output;
  hc_BoundaryDistances boundaries;
  hc_Registers registers;
  hc_Block block;
  int substep;
  int stage;
  int buffer_index;
  int faults;
} hc_Line;

HC_INLINE void hc_advance_line(const hc_KernelContext* context, bool at_boundary, local hc_HaloBuffer* buffers,
                               hc_Line* line) {
  const hc_TimeRow time_row = hc_get_time_row(context, line->substep++);
  hc_insert_slice(&line->registers, 0, &line->block);
  hc_exchange_halo(&line->registers, buffers, &line->buffer_index);
  if (at_boundary) hc_apply_slice_boundary(context, time_row, &line->registers, line->corner, line->boundaries);
  line->faults |= hc_advance_block(context, time_row, line->stage, &line->registers, line->corner, 0, line->output,
                                   at_boundary, &line->block);
  line->stage = (line->stage + 1) % HC_STAGE_COUNT;
}

kernel __attribute__((reqd_work_group_size(HC_GROUP_X, 1, 1))) void hc_sweep(HC_SWEEP_PARAMETERS) {
  HC_DECLARE_CONTEXT;
  local hc_HaloBuffer buffers[2];
  const long first = begin / HC_CELLS_X * HC_CELLS_X + get_group_id(0) * (long)HC_STRIDE_X;
  const hc_Box tile = hc_get_swept_box(&context, hc_max_long(first, begin), hc_min_long(first + HC_STRIDE_X, end));
  hc_Line line;
  line.corner = hc_set_component(tile.begin, 0, first - HC_OVERLAP_X + hc_get_item_x() * HC_CELLS_X);
  line.output = hc_get_output_range(tile, line.corner);
  line.boundaries = hc_get_boundary_distances(&context, line.corner);
  line.stage = HC_WHOLE_STEPS ? 0 : first_stage;
  line.substep = line.buffer_index = line.faults = 0;

  const long offset = hc_get_offset(slab.layout, hc_clamp_to_buffer(&context, line.corner));
  hc_load_block(&context, HC_STORED_ARRAY_COUNT, offset, &line.block);
  HC_UNROLL for (int array = HC_WRITTEN_ARRAY_COUNT; array < HC_ACCESSED_ARRAY_COUNT; ++array) {
    HC_UNROLL for (int x = 0; x < HC_CELLS_X + 2 * RADIUS; ++x) {
      const int i = x - RADIUS;
      line.registers.cells[array][0][0][x] =
          hc_load_vector(context.in[array] + offset + (i & -HC_VECTOR_WIDTH)).cells[i & (HC_VECTOR_WIDTH - 1)];
    }
  }

  if (HC_SPECIALISES && !hc_intersects_boundary(&context, hc_grow_box(tile, HC_OVERLAP_X), 1)) {
    while (line.substep + HC_UNROLL_FACTOR <= substep_count) {
      HC_REPEATED(hc_advance_line(&context, false, buffers, &line));
    }
  }
  while (line.substep < substep_count) hc_advance_line(&context, true, buffers, &line);
  hc_report_fault(&context, line.faults);

  if (line.output.begin[0] == 0 && line.output.end[0] == HC_CELLS_X) {
    HC_FOR_VECTORS(x) hc_store_vector(&context, offset, &line.block, x, 0);
    return;
  }
  // A slab may begin or end anywhere in a block.
  HC_UNROLL for (int array = 0; array < HC_STORED_ARRAY_COUNT; ++array) {
    HC_FOR_COLUMNS(x) {
      if (hc_is_output(line.output, x, 0)) context.out[array][offset + x] = line.block.cells[array][0][x];
    }
  }
}
