// The 2D and 3D CPU sweep, with wavefront temporal blocking. A tile is streamed along the slab axis, HC_BLOCK_SLICES
// slices at a time, with each substep RADIUS slices behind the previous one. The first substep reads the grid and the
// last one writes it.
//
// The intermediate results share one ring buffer of slices. Each substep is stored shifted against the previous one, so
// that a row overwrites one that has just been read for the last time, and is still in the L1 cache.

#include "cpu/tile_queue.cl"
#include "cpu/vector_loop.cl"
#include "global/ghost_fill.cl"

#define HC_SLICE_SHIFT (DIMS == 3 ? RADIUS : RADIUS + HC_JAM_FACTOR)
#define HC_ROW_SHIFT (DIMS == 3 ? RADIUS + 1 : 0)
#define HC_OFFSET_COUNT (HC_BLOCK_SLICES + HC_JAM_FACTOR - 1)  // jammed slices may begin at a block's last slice

typedef struct {
  hc_Box tile;
  int first_stage;
  int substep_count;
  global real* scratch;
  long array_pitch;   // between the arrays in the scratch buffer
  hc_ArrayView ring;  // of substep 0, if it were stored
} hc_TileStream;

HC_INLINE long hc_align_down(long x) { return x & -(long)HC_LANES; }
HC_INLINE long hc_align_up(long x) { return hc_align_down(x + HC_LANES - 1); }

HC_INLINE hc_ArrayView hc_get_substep_view(const hc_KernelContext* context, const hc_TileStream* stream, int substep) {
  if (substep == 0) return hc_get_input_view(context);
  if (substep == stream->substep_count) return hc_get_output_view(context);
  hc_ArrayView view = stream->ring;
  view.ring.first += substep * HC_SLICE_SHIFT;
  view.layout.origin -= substep * HC_ROW_SHIFT * view.layout.pitch[1];
  return view;
}

// Fills the ghost cells along the first `axis_count` axes that depend on the newly computed `block` of `view`.
// `required` is the box that the later substeps read.
HC_INLINE void hc_fill_block_ghosts(const hc_KernelContext* context, hc_TimeRow time_row, hc_ArrayView view,
                                    hc_Box required, hc_Box block, int axis_count) {
  const long slices = context->slab.cells.at[HC_SLAB_AXIS];
  const long begin = block.begin.at[HC_SLAB_AXIS], end = block.end.at[HC_SLAB_AXIS];
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    if (axis >= axis_count) break;
    bool low = hc_crosses_boundary(context, required, axis, HC_LOW),
         high = hc_crosses_boundary(context, required, axis, HC_HIGH);
    hc_Box origins = hc_get_line_origins(context, required, axis);
    if (axis == HC_SLAB_AXIS) {
      const long mirrors = hc_min_long(RADIUS, slices);
      low &= begin < mirrors && end >= mirrors;
      high &= end == slices;
    } else {
      origins.begin.at[HC_SLAB_AXIS] = begin;
      origins.end.at[HC_SLAB_AXIS] = end;
    }
    if (!low && !high) continue;
    for (long z = 0; z < hc_get_extent(origins, 2); ++z) {
      HC_NO_UNROLL for (long y = 0; y < hc_get_extent(origins, 1); ++y) {
        const hc_Index first = hc_shift_index(hc_shift_index(origins.begin, 1, y), 2, z);
        hc_fill_view_ghosts(context, time_row, view, axis, first, axis == 0 ? 1 : hc_get_extent(origins, 0), low, high);
      }
    }
  }
}

// Computes the HC_BLOCK_SLICES slices before `front` for `substep`, which counts from 1.
HC_INLINE void hc_advance_slices(const hc_KernelContext* context, const hc_TileStream* stream, int substep, long front,
                                 hc_Prefetcher* prefetcher) {
  const hc_Box required = hc_grow_box(stream->tile, (long)(stream->substep_count - substep) * RADIUS);
  hc_Box block = hc_clip_to_grid(context, required, 0);
  block.begin.at[HC_SLAB_AXIS] = hc_max_long(block.begin.at[HC_SLAB_AXIS], front - HC_BLOCK_SLICES);
  block.end.at[HC_SLAB_AXIS] = hc_min_long(block.end.at[HC_SLAB_AXIS], front);
  const long slices = hc_get_extent(block, HC_SLAB_AXIS);
  if (slices <= 0) return;

  // Rows are whole aligned vectors. The extra cells are in the ghost region, or are recomputed before they are read.
  const hc_Index corner = hc_set_component(block.begin, 0, hc_align_down(block.begin.at[0]));
  hc_Row row = hc_make_row(corner, hc_align_up(block.end.at[0] - corner.at[0]));
  row.valid_begin = (int)(stream->tile.begin.at[0] - corner.at[0]);
  row.valid_end = (int)(stream->tile.end.at[0] - corner.at[0]);

  const hc_ArrayView from = hc_get_substep_view(context, stream, substep - 1),
                     to = hc_get_substep_view(context, stream, substep);
  long read_from[HC_OFFSET_COUNT + 2 * RADIUS], written_to[HC_OFFSET_COUNT];
  hc_get_slice_offsets(from, hc_shift_index(corner, HC_SLAB_AXIS, -RADIUS), HC_OFFSET_COUNT + 2 * RADIUS, read_from);
  hc_get_slice_offsets(to, corner, HC_OFFSET_COUNT, written_to);

  // Taking the same row of each slice in turn keeps the neighbouring slices' rows in the nearest cache.
  const hc_TimeRow time_row = hc_get_time_row(context, substep - 1);
  const int stage = (stream->first_stage + substep - 1) % HC_STAGE_COUNT;
  for (long y = 0; y < (DIMS == 3 ? hc_get_extent(block, 1) : 1); ++y) {
    HC_NO_UNROLL for (long slice = 0; slice < slices;) {
      row.first = hc_shift_index(hc_shift_index(corner, 1, y), HC_SLAB_AXIS, slice);
      hc_StencilAccessor accessor = hc_make_grid_accessor(context, row.first);
#if HC_USES_RING
      HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) {
        accessor.row[array] = from.arrays[array] + y * from.layout.pitch[1];
      }
      HC_UNROLL for (int n = 0; n < HC_JAM_FACTOR + 2 * RADIUS; ++n) accessor.slices[n] = read_from[slice + n];
      HC_UNROLL for (int n = 0; n < HC_JAM_FACTOR; ++n) accessor.output_offsets[n] =
          written_to[slice + n] - written_to[slice];
      accessor.written_row_pitch = from.layout.pitch[1];
#endif
      accessor.is_last = substep == stream->substep_count;
      accessor.prefetched = hc_get_next_range(context, prefetcher, row.first);
      const long offset = written_to[slice] + y * to.layout.pitch[1];
      // Two call sites, so that the loop is compiled for HC_JAM_FACTOR slices and for one.
      if (HC_JAM_FACTOR == 1 || slice + HC_JAM_FACTOR <= slices) {
        accessor.jam_count = HC_JAM_FACTOR;
        hc_advance_row(context, time_row, stage, accessor, row, to, offset);
      } else {
        accessor.jam_count = 1;
        hc_advance_row(context, time_row, stage, accessor, row, to, offset);
      }
      slice += accessor.jam_count;
    }
  }
  if (substep < stream->substep_count) {
    hc_fill_block_ghosts(context, hc_get_time_row(context, substep), to, required, block, DIMS);
  } else if (HC_WRITES_X_GHOSTS) {
    // Fill the x ghost cells for the next pass now, while the rows are in the cache.
    hc_Box whole_rows = required;
    whole_rows.begin.at[0] -= RADIUS;
    whole_rows.end.at[0] += RADIUS;
    hc_fill_block_ghosts(context, hc_get_time_row(context, substep), to, whole_rows, block, 1);
  }
}

HC_INLINE void hc_sweep_tile(const hc_KernelContext* context, hc_TileStream* stream) {
  const int substep_count = stream->substep_count;
  const long lag = (long)(substep_count - 1) * RADIUS;
  const hc_Box read = hc_extend_to_ghosts(context, hc_grow_box(stream->tile, lag + RADIUS));
  const long left = hc_align_down(read.begin.at[0]) - HC_LANES;
  // An odd number of vectors per row spreads the rows over the cache's sets.
  const long row_pitch = (hc_align_up(read.end.at[0] - left) + HC_LANES) | HC_LANES;
  const long rows = (hc_get_extent(read, 1) + substep_count * HC_ROW_SHIFT) | 1;
  const long top = DIMS == 3 ? read.begin.at[1] - substep_count * HC_ROW_SHIFT : 0;
  const hc_Layout layout = {-left - top * row_pitch, {1, row_pitch, row_pitch * rows}};
  stream->ring = hc_make_scratch_view(stream->scratch, stream->array_pitch, layout);
  stream->ring.ring.first = read.begin.at[HC_SLAB_AXIS] - (substep_count + 1) * (RADIUS + HC_SLICE_SHIFT);
  stream->ring.ring.slices = (substep_count - 1) * (RADIUS + HC_SLICE_SHIFT) + HC_BLOCK_SLICES + RADIUS;

  // Substep 1 starts at `front`.
  for (long front = stream->tile.begin.at[HC_SLAB_AXIS] - lag; front < stream->tile.end.at[HC_SLAB_AXIS] + lag;
       front += HC_BLOCK_SLICES) {
    hc_Prefetcher prefetcher = hc_make_prefetcher(context, hc_clip_to_grid(context, hc_grow_box(stream->tile, lag), 0),
                                                  front + HC_BLOCK_SLICES, substep_count);
    for (int substep = 1; substep <= substep_count; ++substep) {
      hc_advance_slices(context, stream, substep, front + HC_BLOCK_SLICES - (long)(substep - 1) * RADIUS, &prefetcher);
    }
  }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void hc_sweep(HC_CPU_SWEEP_PARAMETERS) {
  HC_DECLARE_CONTEXT;
  hc_fix_pitches(&context.slab.layout);
  hc_TileStream stream;
  stream.first_stage = first_stage;
  stream.substep_count = HC_USES_RING ? substep_count : 1;
  stream.scratch = scratch + get_group_id(0) * HC_WRITTEN_ARRAY_COUNT * scratch_per_array;
  stream.array_pitch = scratch_per_array;
  while (
      hc_dequeue_tile(hc_get_swept_box(&context, begin, end), tile_size, tile_counter, counter_start, &stream.tile)) {
    hc_sweep_tile(&context, &stream);
  }
}
