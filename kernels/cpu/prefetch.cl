// Software prefetching for cpu/sweep_stream.cl: each row prefetches a range of the upcoming input while it computes in
// the cache. The requests are spread evenly, since processors drop those that come in bursts.

#include "cpu/ring_accessor.cl"

// A pass of several substeps prefetches the next block into the L2 cache; a pass of one, the next row into L1.
#define HC_LOCALITY (HC_USES_RING ? 2 : 3)

HC_INLINE void hc_prefetch_line(global const real* cell, long bytes) {
#if HC_LANES > 1
  __builtin_prefetch((const char*)(size_t)cell + bytes, 0, HC_LOCALITY);  // OpenCL's prefetch does nothing on PoCL
#endif
}

HC_INLINE void hc_prefetch_range(const hc_KernelContext* context, hc_PrefetchRange range, int slice, long bytes) {
  const long pitch = context->slab.layout.pitch[HC_SLAB_AXIS];
  const long offset = range.offset + slice * pitch;
  HC_UNROLL for (int array = 0; array < HC_ACCESSED_ARRAY_COUNT; ++array) {
    if (hc_is_box_stage_input[array]) continue;
    const long lead = array < HC_HALO_FIELD_COUNT ? RADIUS * pitch : 0;
    if (array < HC_STORED_ARRAY_COUNT || array >= HC_WRITTEN_ARRAY_COUNT)
      hc_prefetch_line(context->in[array] + offset + lead, bytes);
    if (array < HC_STORED_ARRAY_COUNT && !HC_IN_PLACE && !HC_NONTEMPORAL_STORES) {
      hc_prefetch_line(context->out[array] + offset - range.lag * pitch, bytes);
    }
  }
}

// Prefetches the arrays that only the box stage reads, two rows ahead of the vector at `column`.
HC_INLINE void hc_prefetch_box_stage_inputs(const hc_StencilAccessor* accessor, long column) {
  const long* pitch = accessor->read_only_pitch;
  HC_UNROLL for (int array = 0; array < HC_ACCESSED_ARRAY_COUNT; ++array) {
    if (!hc_is_box_stage_input[array]) continue;
    HC_FOR_JAMMED_SLICES(slice, accessor->jam_count) {
      const long ahead = slice * pitch[HC_SLAB_AXIS] + 2 * (DIMS == 3 ? 1 : HC_JAM_FACTOR) * pitch[1];
      hc_prefetch_line(accessor->row[array] + column, ahead * sizeof(real));
    }
  }
}

typedef struct {
  hc_Box cells;
  hc_Index next;
  long cells_per_row;
  hc_PrefetchRange range;
} hc_Prefetcher;

// A prefetcher for the block that starts at slice `front`. `first_substep` is the box that the tile's first substep
// computes.
HC_INLINE hc_Prefetcher hc_make_prefetcher(const hc_KernelContext* context, hc_Box first_substep, long front,
                                           int substep_count) {
  hc_Prefetcher prefetcher;
  prefetcher.cells = first_substep;
  prefetcher.cells.begin.at[HC_SLAB_AXIS] = front;
  prefetcher.cells.end.at[HC_SLAB_AXIS] = hc_min_long(first_substep.end.at[HC_SLAB_AXIS], front + HC_BLOCK_SLICES);
  prefetcher.next = prefetcher.cells.begin;
  // The computed rows that share the prefetch of one row. In 3D, later substeps have fewer rows.
  const long rows_per_row = DIMS == 3 ? hc_max_long(1, substep_count - 1) : substep_count;
  prefetcher.cells_per_row = (hc_get_extent(first_substep, 0) + rows_per_row - 1) / rows_per_row;
  prefetcher.range.offset = hc_get_offset(context->slab.layout, first_substep.begin);
  prefetcher.range.bytes_per_vector = (HC_LANES * sizeof(real) + rows_per_row - 1) / rows_per_row;
  prefetcher.range.lag = (long)(substep_count - 1) * RADIUS;
  return prefetcher;
}

// The range that the row at `first` prefetches. After the end of the block, the last range is repeated.
HC_INLINE hc_PrefetchRange hc_get_next_range(const hc_KernelContext* context, hc_Prefetcher* prefetcher,
                                             hc_Index first) {
  hc_Index* next = &prefetcher->next;
  if (!HC_USES_RING) {
    prefetcher->range.offset =
        hc_get_offset(context->slab.layout, hc_shift_index(first, 1, DIMS == 3 ? 1 : HC_JAM_FACTOR));
  } else if (next->at[HC_SLAB_AXIS] < prefetcher->cells.end.at[HC_SLAB_AXIS]) {
    prefetcher->range.offset = hc_get_offset(context->slab.layout, *next);
    next->at[0] += prefetcher->cells_per_row;
    HC_UNROLL for (int axis = 0; axis < HC_SLAB_AXIS; ++axis) {
      if (next->at[axis] < prefetcher->cells.end.at[axis]) break;
      next->at[axis] = prefetcher->cells.begin.at[axis];
      next->at[axis + 1] += axis + 1 == HC_SLAB_AXIS ? HC_JAM_FACTOR : 1;
    }
  }
  return prefetcher->range;
}
