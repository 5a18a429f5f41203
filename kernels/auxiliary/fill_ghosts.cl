// Fills the ghost region of a slab along one axis, from the boundary conditions or with periodic images.

#include "global/ghost_fill.cl"

// `item_count` work-items share `lines`; each takes every item_count-th depth.
HC_INLINE void hc_copy_periodic_images(const hc_KernelContext* context, hc_Lines lines, int axis, long item_count) {
  for (long depth = lines.first.at[axis]; depth < -context->slab.padded.begin.at[axis]; depth += item_count) {
    const long low = -1 - depth, high = context->slab.cells.at[axis] + depth;
    global const real* for_low = hc_get_line_cell(lines, axis, hc_wrap_index(context, axis, low));
    global const real* for_high = hc_get_line_cell(lines, axis, hc_wrap_index(context, axis, high));
    for (long n = 0; n < lines.count; ++n) {
      const real low_value = for_low[n], high_value = for_high[n];
      hc_get_line_cell(lines, axis, low)[n] = low_value;
      hc_get_line_cell(lines, axis, high)[n] = high_value;
    }
  }
}

HC_INLINE void hc_fill_axis(const hc_KernelContext* context, int axis, hc_Box origins, hc_Index first, long count,
                            int first_array, int end_array) {
  const hc_Box owned = context->slab.owned;
  HC_UNROLL for (int array = 0; array < HC_ARRAY_COUNT; ++array) {
    if (array < first_array || array >= end_array) continue;
    const hc_Lines lines = hc_make_lines(hc_get_input_view(context), context->in[array], axis, first, count);
    if (hc_periodic[axis]) hc_copy_periodic_images(context, lines, axis, hc_get_extent(origins, axis));
    hc_fill_ghosts(context, context->time_table, array, lines, axis, owned.begin.at[axis] == 0,
                   owned.end.at[axis] == context->slab.cells.at[axis]);
  }
}

// `origins` has one cell per line and per work-item that shares the line. A work-item takes up to `width` lines that
// are adjacent along x.
kernel void hc_fill_ghost_region(HC_CONTEXT_PARAMETERS, const int axis, const hc_Box origins, const long width,
                                 const int first_array, const int end_array) {
  HC_DECLARE_CONTEXT;
  hc_Box work_items = origins;
  work_items.begin.at[0] = 0;
  work_items.end.at[0] = (hc_get_extent(origins, 0) + width - 1) / width;
  if ((long)get_global_id(0) >= hc_get_volume(work_items)) return;
  hc_Index first = hc_unflatten(work_items, get_global_id(0));
  first.at[0] = origins.begin.at[0] + first.at[0] * width;
  const long count = HC_LANES > 1 ? hc_min_long(width, origins.end.at[0] - first.at[0]) : 1;

  if (axis == 0) hc_fill_axis(&context, 0, origins, first, 1, first_array, end_array);
  if (axis == 1 && DIMS > 1) hc_fill_axis(&context, 1, origins, first, count, first_array, end_array);
  if (axis == 2 && DIMS > 2) hc_fill_axis(&context, 2, origins, first, count, first_array, end_array);
}
