// Point sources and probes, which the sweeps ignore. A work-group repeats a whole pass on a patch, a small box around
// them, in scratch memory. It samples the probes at every step. The cells that the sources have changed are then copied
// over the sweep's result.

#include "global/ghost_fill.cl"
#include "global/row_loop.cl"

// A group's work-items form a block of this many columns.
#define HC_PATCH_COLUMNS (DIMS == 1 || HC_GROUP < 16 ? HC_GROUP : 16)

// The cells on which `patch.result` depends through `substep_count` substeps.
HC_INLINE hc_Box hc_get_dependencies(hc_Patch patch, int substep_count) {
  return hc_grow_box(patch.result, (long)substep_count * RADIUS);
}

HC_INLINE hc_ArrayView hc_get_patch_view(const hc_KernelContext* context, hc_Patch patch, global real* scratch,
                                         int substep_count, int substep) {
  const hc_Box box = hc_extend_to_ghosts(context, hc_get_dependencies(patch, substep_count));
  hc_Layout layout = {0, {1, hc_get_extent(box, 0), hc_get_extent(box, 0) * hc_get_extent(box, 1)}};
  layout.origin = -hc_get_offset(layout, box.begin);
  return hc_make_scratch_view(scratch + patch.scratch + substep % 2 * HC_WRITTEN_ARRAY_COUNT * patch.capacity,
                              patch.capacity, layout);
}

// This work-item's columns of row `row_index` of `box`.
HC_INLINE hc_Row hc_get_patch_row(hc_Box box, int row_index) {
  const int column = get_local_id(0) % HC_PATCH_COLUMNS;
  const int rows = (int)hc_get_extent(box, 1);
  const hc_Index first =
      hc_shift_index(hc_shift_index(hc_shift_index(box.begin, 0, column), 1, row_index % rows), 2, row_index / rows);
  hc_Row row = hc_make_row(first, hc_get_extent(box, 0) - column);
  row.column_step = HC_PATCH_COLUMNS;
  return row;
}

#define HC_FOR_PATCH_ROWS(row_index, box)                                                                             \
  for (int row_index = get_local_id(0) / HC_PATCH_COLUMNS; row_index < hc_get_extent(box, 1) * hc_get_extent(box, 2); \
       row_index += HC_GROUP / HC_PATCH_COLUMNS)

HC_INLINE void hc_copy_box(hc_Box box, hc_ArrayView from, hc_ArrayView to, bool to_grid) {
  HC_FOR_PATCH_ROWS(row_index, box) {
    const hc_Row row = hc_get_patch_row(box, row_index);
    HC_UNROLL for (int array = 0; array < HC_STORED_ARRAY_COUNT; ++array) {
      if (to_grid && !hc_is_written(array)) continue;
      for (long column = 0; column < row.columns; column += row.column_step) {
        to.arrays[array][hc_get_offset(to.layout, row.first) + column] =
            from.arrays[array][hc_get_offset(from.layout, row.first) + column];
      }
    }
  }
}

HC_INLINE void hc_fill_patch_ghosts(const hc_KernelContext* context, hc_TimeRow time_row, hc_ArrayView view,
                                    hc_Box required) {
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    const bool low = hc_crosses_boundary(context, required, axis, HC_LOW),
               high = hc_crosses_boundary(context, required, axis, HC_HIGH);
    const hc_Box origins = hc_get_line_origins(context, required, axis);
    for (long line = get_local_id(0); (low || high) && line < hc_get_volume(origins); line += HC_GROUP) {
      hc_fill_view_ghosts(context, time_row, view, axis, hc_unflatten(origins, line), 1, low, high);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

HC_INLINE void hc_sample_probe(const hc_KernelContext* context, hc_TimeRow time_row, hc_ArrayView view, hc_Point probe,
                               global real* samples) {
  const hc_StencilAccessor accessor = hc_make_accessor(context, view, probe.index);
  hc_Cell cell;
  hc_load_cell(&cell, context, time_row, 0, &accessor, probe.index, true);
  hc_call_output(&cell);
  hc_report_fault(context, cell.fault);
  HC_UNROLL for (int output = 0; output < HC_OUTPUT_COUNT; ++output) {
    samples[probe.slot * HC_OUTPUT_COUNT + output] = cell.next[hc_output_variables[output]];
  }
}

// `samples` has a row of `row_length` reals per step; the pass starts in step `first_sample`.
kernel __attribute__((reqd_work_group_size(HC_GROUP, 1, 1))) void hc_advance_patches(
    HC_CONTEXT_PARAMETERS, global const hc_Patch* patches, global real* scratch, const int substep_count,
    global const hc_Point* points, const int first_stage, global real* samples, const long first_sample,
    const long row_length) {
  HC_DECLARE_CONTEXT;
  const hc_Patch patch = patches[get_group_id(0)];
  hc_copy_box(hc_clip_to_grid(&context, hc_get_dependencies(patch, substep_count), 0), hc_get_input_view(&context),
              hc_get_patch_view(&context, patch, scratch, substep_count, 0), false);

  for (int substep = 0; substep < substep_count; ++substep) {
    const hc_TimeRow time_row = hc_get_time_row(&context, substep);
    const int stage = (first_stage + substep) % HC_STAGE_COUNT;
    const hc_ArrayView from = hc_get_patch_view(&context, patch, scratch, substep_count, substep);
    const hc_ArrayView to = hc_get_patch_view(&context, patch, scratch, substep_count, substep + 1);
    barrier(CLK_GLOBAL_MEM_FENCE);
    hc_fill_patch_ghosts(&context, time_row, from, hc_get_dependencies(patch, substep_count - substep));

    for (long n = patch.first_probe + get_local_id(0); stage == 0 && n < patch.end_probe; n += HC_GROUP) {
      hc_sample_probe(&context, time_row, from, points[n],
                      samples + (first_sample + substep / HC_STAGE_COUNT) * row_length);
    }

    const hc_Box box = hc_clip_to_grid(&context, hc_get_dependencies(patch, substep_count - substep - 1), 0);
    HC_FOR_PATCH_ROWS(row_index, box) {
      hc_Row row = hc_get_patch_row(box, row_index);
      if (substep == 0) row.valid_end = 0;  // the sweep has the same values, and reports their faults
      hc_advance_view_row(&context, time_row, stage, from, row, to);
    }
#if HC_SOURCE_SLOT_COUNT > 0
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (long n = patch.first_source + get_local_id(0); n < patch.end_source; n += HC_GROUP) {
      hc_Row row = hc_make_row(points[n].index, 1);
      row.applies_sources = true;
      if (hc_contains(box, row.first)) hc_advance_view_row(&context, time_row, stage, from, row, to);
    }
#endif
  }
}

// Patches that overlap write the same values.
kernel __attribute__((reqd_work_group_size(HC_GROUP, 1, 1))) void hc_paste_patches(HC_CONTEXT_PARAMETERS,
                                                                                   global const hc_Patch* patches,
                                                                                   global real* scratch,
                                                                                   const int substep_count,
                                                                                   const long begin, const long end) {
  HC_DECLARE_CONTEXT;
  const hc_Patch patch = patches[get_group_id(0)];
  hc_Box box = patch.result;
  box.begin.at[HC_SLAB_AXIS] = hc_max_long(box.begin.at[HC_SLAB_AXIS], begin);
  box.end.at[HC_SLAB_AXIS] = hc_min_long(box.end.at[HC_SLAB_AXIS], end);
  if (hc_get_extent(box, HC_SLAB_AXIS) <= 0) return;
  hc_copy_box(box, hc_get_patch_view(&context, patch, scratch, substep_count, substep_count),
              hc_get_output_view(&context), true);
}
