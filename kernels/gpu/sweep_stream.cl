// The 2D and 3D GPU sweep: 2.5D streaming with temporal blocking. A work-group streams a tile along the slab axis
// through a pipeline of HC_SUBSTEP_COUNT register queues, each RADIUS slices behind the previous one. Only the first
// reads the grid and only the last writes it. Tiles overlap by HC_LAG cells, which they compute redundantly.

#include "common/sweep_arguments.cl"
#include "gpu/slice_loader.cl"
#include "gpu/tile_order.cl"

// The boundaries that a copy of the loop handles. Boundary code costs time even where it does not apply. The lateral
// ones are those of the axes other than the slab axis.
enum { HC_INTERIOR, HC_LATERAL_BOUNDARIES, HC_ALL_BOUNDARIES };

// Decided per copy of the loop: a run-time test per block would keep the box stage's inputs from being loaded early.
HC_INLINE bool hc_loop_has_box_stage(int boundaries) {
  const bool has_lateral_box =
      hc_has_stage_box[0] || hc_has_stage_box[1] || (DIMS == 3 && (hc_has_stage_box[2] || hc_has_stage_box[3]));
  return boundaries == HC_ALL_BOUNDARIES ? HC_HAS_BOX_STAGE : boundaries == HC_LATERAL_BOUNDARIES && has_lateral_box;
}

typedef struct {
  hc_Registers substeps[HC_SUBSTEP_COUNT];
  hc_LoadQueue load_queue;
  local const hc_TileCoefficients* coefficients;
  int newest;   // the slice that enters next
  long offset;  // of the block in that slice
  int buffer_index;
  int faults;
} hc_Pipeline;

// Inserts `block` as the newest input slice of `substep`, and replaces it with an output slice. With HC_ALL_BOUNDARIES,
// slices pass unchanged through the substeps beyond `stream->substep_count`.
HC_INLINE void hc_advance_substep(const hc_KernelContext* context, const hc_Stream* stream, int boundaries, int substep,
                                  local hc_HaloBuffer* buffers, hc_Pipeline* pipeline, hc_Block* block) {
  const hc_TimeRow time_row = hc_get_time_row(context, substep);
  const int slice = pipeline->newest - (substep + 1) * RADIUS;
  const hc_Index corner = hc_shift_index(stream->corner, HC_SLAB_AXIS, slice);
  hc_Registers* registers = &pipeline->substeps[substep];
  hc_insert_slice(registers, HC_NEWEST_SLICE, block);
  if (HC_HALO_BUFFER_SETS == 0) {
    hc_exchange_halo(registers, buffers, &pipeline->buffer_index);
  } else {
    hc_load_halo_rows(registers, buffers + pipeline->buffer_index * HC_SUBSTEP_COUNT + substep);
    hc_load_halo_columns(registers, buffers + pipeline->buffer_index * HC_SUBSTEP_COUNT + substep);
  }
  if (boundaries == HC_ALL_BOUNDARIES && substep > 0 && substep >= stream->substep_count) {
    HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) {
      HC_FOR_ROWS(y)
        HC_FOR_COLUMNS(x) block->cells[array][y][x] = registers->cells[array][RADIUS][HC_HALO_Y + y][RADIUS + x];
    }
    return;
  }
  if (boundaries != HC_INTERIOR) {
    hc_apply_slice_boundary(context, time_row, registers,
                            hc_shift_index(corner, HC_SLAB_AXIS, HC_EXCHANGED_SLICE - RADIUS), stream->boundaries);
  }
  if (boundaries == HC_ALL_BOUNDARIES) {
    hc_apply_stream_boundary(context, time_row, registers, corner, slice - stream->low_boundary,
                             slice - stream->high_boundary);
  }
  if (HC_SKIPS_OVERLAP) hc_load_block(context, 0, 0, block);  // frees the registers of the cells that are skipped
  const bool is_valid = slice >= 0 && slice < stream->slices;
  if (HC_SKIPS_OVERLAP && !is_valid) return;
  const long offset = hc_get_slice_offset(context, stream, slice, RADIUS);
  int faults = hc_apply_to_block(context, time_row, substep % HC_STAGE_COUNT, registers, corner, offset, stream->output,
                                 0, block);
  if (hc_loop_has_box_stage(boundaries)) {
    const hc_BlockCoefficients coefficients =
        hc_load_block_coefficients(context, pipeline->coefficients, corner, boundaries == HC_ALL_BOUNDARIES);
    faults |= hc_apply_to_block(context, time_row, substep % HC_STAGE_COUNT, registers, corner, offset, stream->output,
                                &coefficients, block);
  }
  pipeline->faults |= is_valid ? faults : 0;
}

// With a star stencil, the middle slices of all substeps are known in advance. One barrier then serves them all, if
// local memory has room for a set of halo buffers, one per substep. A second set saves the barrier before reuse.
HC_INLINE void hc_store_all_halos(local hc_HaloBuffer* buffers, hc_Pipeline* pipeline) {
  if (HC_HALO_BUFFER_SETS == 1) hc_sync_halo_buffer();
  if (HC_HALO_BUFFER_SETS == 2) pipeline->buffer_index ^= 1;
  HC_UNROLL for (int substep = 0; substep < HC_SUBSTEP_COUNT; ++substep) {
    hc_store_halo_rows(&pipeline->substeps[substep], buffers + pipeline->buffer_index * HC_SUBSTEP_COUNT + substep);
    hc_store_halo_columns(&pipeline->substeps[substep], buffers + pipeline->buffer_index * HC_SUBSTEP_COUNT + substep);
  }
  hc_sync_halo_buffer();
}

// Advances the pipeline by one slice.
HC_INLINE void hc_advance_pipeline(const hc_KernelContext* context, const hc_Stream* stream, int boundaries,
                                   local hc_HaloBuffer* buffers, hc_Pipeline* pipeline) {
  const long pitch = context->slab.layout.pitch[HC_SLAB_AXIS];
  const long next = boundaries == HC_ALL_BOUNDARIES ? hc_get_slice_offset(context, stream, pipeline->newest + 1, 0)
                                                    : pipeline->offset + pitch;
  hc_Block block;
  hc_load_slice(context, stream, pipeline->newest, next, &pipeline->load_queue, &block);
  hc_prefetch_ahead(context, stream, pipeline->newest, next, hc_loop_has_box_stage(boundaries));

  HC_UNROLL for (int substep = 0; substep < HC_SUBSTEP_COUNT; ++substep)
      hc_shift_registers(&pipeline->substeps[substep]);
  if (HC_HALO_BUFFER_SETS > 0) hc_store_all_halos(buffers, pipeline);
  HC_UNROLL for (int substep = 0; substep < HC_SUBSTEP_COUNT; ++substep) {
    hc_advance_substep(context, stream, boundaries, substep, buffers, pipeline, &block);
  }
  const int output_slice = pipeline->newest++ - HC_LAG;
  if ((uint)output_slice < (uint)stream->slices)
    hc_store_output(context, pipeline->offset - HC_LAG * pitch, &block, stream->output);
  pipeline->offset += pitch;
}

kernel __attribute__((reqd_work_group_size(HC_GROUP_X * HC_GROUP_Y, 1, 1))) void hc_sweep(HC_SWEEP_PARAMETERS,
                                                                                          const long tile_slices) {
  HC_DECLARE_CONTEXT;
  hc_fix_pitches(&context.slab.layout);
  local hc_HaloBuffer buffers[HC_HALO_BUFFER_SETS == 0 ? 2 : HC_HALO_BUFFER_SETS * HC_SUBSTEP_COUNT];
  local hc_StagedSlice staged[HC_STAGED_SLICE_COUNT > 0 ? HC_STAGED_SLICE_COUNT : 1];
  local hc_TileCoefficients coefficients;
  const hc_Box swept = hc_get_swept_box(&context, begin, end);
  const hc_Index size = hc_get_tile_size(tile_slices);
  const hc_Box tile = hc_get_tile(swept, size, hc_get_tile_index(swept, size));
  const hc_Stream stream = hc_make_stream(&context, tile, substep_count);

  hc_Pipeline pipeline;
  HC_UNROLL for (int substep = 0; substep < HC_SUBSTEP_COUNT; ++substep)
      hc_clear_registers(&pipeline.substeps[substep]);
  hc_start_load_queue(&context, &stream, staged, &pipeline.load_queue);
  hc_store_tile_coefficients(&context, stream.corner, &coefficients);
  pipeline.coefficients = &coefficients;
  pipeline.newest = -HC_LAG;
  pipeline.offset = stream.offset - HC_LAG * context.slab.layout.pitch[HC_SLAB_AXIS];
  pipeline.buffer_index = 0;
  pipeline.faults = 0;

  // While the newest slice is in [interior_begin, interior_end), no substep is at a boundary or stage box of the slab
  // axis.
  const int stop = stream.slices + HC_LAG;
  const bool has_boundaries = !hc_periodic[HC_SLAB_AXIS];
  const int low_end = hc_get_relative_slice(tile, hc_get_stage_box_width(&context, HC_SLAB_AXIS, HC_LOW));
  const int high_end = hc_get_relative_slice(
      tile, slab.cells.at[HC_SLAB_AXIS] - hc_get_stage_box_width(&context, HC_SLAB_AXIS, HC_HIGH));
  const int interior_begin = substep_count < HC_SUBSTEP_COUNT ? stop : has_boundaries ? low_end + HC_LAG + 1 : -HC_LAG;
  const int far_end = min(has_boundaries ? high_end : INT_MAX, stream.last_readable);
  const int interior_end = min(stop, far_end - HC_UNROLL_FACTOR + 1);
  const bool at_boundary = hc_intersects_boundary(&context, hc_grow_box(tile, HC_LAG), HC_SLAB_AXIS);
  while (pipeline.newest < stop) {
    if (!HC_SPECIALISES || pipeline.newest < interior_begin || pipeline.newest >= interior_end) {
      hc_advance_pipeline(&context, &stream, HC_ALL_BOUNDARIES, buffers, &pipeline);
    } else if (at_boundary && DIMS == 3 && hc_loop_has_box_stage(HC_LATERAL_BOUNDARIES)) {
      // This loop is bound by memory latency, so unrolling it would only double the compile time.
      do {
        hc_advance_pipeline(&context, &stream, HC_LATERAL_BOUNDARIES, buffers, &pipeline);
      } while (pipeline.newest < interior_end);
    } else if (at_boundary) {
      do {
        HC_REPEATED(hc_advance_pipeline(&context, &stream, HC_LATERAL_BOUNDARIES, buffers, &pipeline));
      } while (pipeline.newest < interior_end);
    } else {
      do {
        HC_REPEATED(hc_advance_pipeline(&context, &stream, HC_INTERIOR, buffers, &pipeline));
      } while (pipeline.newest < interior_end);
    }
  }
  hc_report_fault(&context, pipeline.faults);
}
