// The 1D CPU sweep: many substeps per launch, on a tile that stays in the L1 cache.
//
// With HC_TRANSPOSES_TILE, the tile is cut into HC_LANES segments that are stored interleaved, so a vector holds one
// cell of each. A neighbour is then a whole vector away, and every load is aligned and reused by the next cells. A pass
// of few substeps would not amortise the transposition, and copies the tile unchanged.

#include "cpu/tile_queue.cl"
#include "global/ghost_fill.cl"
#include "global/row_loop.cl"

#define HC_SEGMENT_HALO (RADIUS * HC_LANES)
#define HC_NEIGHBOUR_PITCH (HC_TRANSPOSES_TILE ? HC_LANES : 1)

// Copies RADIUS cells from each end of a segment into the halo of the adjacent one. A segment has `length` cells.
HC_INLINE void hc_fill_segment_halos(global real* tile, long length) {
  if (!HC_TRANSPOSES_TILE) return;
  const long size = length * HC_LANES;
  HC_UNROLL for (int row = 0; row < HC_SEGMENT_HALO; row += HC_LANES) {
    real before[HC_LANES], after[HC_LANES];
    HC_UNROLL for (int lane = 0; lane < HC_LANES; ++lane) {
      before[lane] = tile[size - HC_SEGMENT_HALO + row + lane - 1];
      after[lane] = tile[row + lane + 1];
    }
    HC_UNROLL for (int lane = 0; lane < HC_LANES; ++lane) tile[row + lane - HC_SEGMENT_HALO] = before[lane];
    HC_UNROLL for (int lane = 0; lane < HC_LANES; ++lane) tile[size + row + lane] = after[lane];
  }
}

HC_INLINE void hc_copy_reals(global real* restrict to, global const real* restrict from, long count) {
  HC_VECTORISE for (long n = 0; n < count; ++n) to[n] = from[n];
}

// Copies the cells [begin, end), relative to the tile's first, from `line` to `tile` if `into_tile`, else back.
HC_INLINE void hc_interleave(global real* tile, long length, global real* line, long begin, long end, bool into_tile) {
  if (!HC_TRANSPOSES_TILE) {
    hc_copy_reals(into_tile ? tile + begin : line + begin, into_tile ? line + begin : tile + begin, end - begin);
    return;
  }
  for (long lane = 0; lane < HC_LANES; ++lane) {
    const long last = hc_min_long(length, end - lane * length);
    HC_PRAGMA(clang loop vectorize(disable) unroll_count(8))
    for (long i = hc_max_long(0, begin - lane * length); i < last; ++i) {
      if (into_tile) {
        tile[i * HC_LANES + lane] = line[lane * length + i];
      } else {
        line[lane * length + i] = tile[i * HC_LANES + lane];
      }
    }
  }
}

HC_INLINE void hc_sweep_tile(const hc_KernelContext* context, hc_Box tile, int first_stage, int substep_count,
                             global real* scratch, long array_pitch) {
  const hc_Box required = hc_grow_box(tile, (long)substep_count * RADIUS);
  const hc_Box loaded = hc_extend_to_ghosts(context, required);
  const bool has_box_stage = hc_intersects_stage_box(context, required, 1);
  const long first = hc_get_offset(context->slab.layout, loaded.begin);
  const long vectors = hc_max_long(RADIUS, (hc_get_extent(loaded, 0) + HC_LANES - 1) / HC_LANES);
  const long length = (vectors + HC_INTERLEAVE - 1) / HC_INTERLEAVE * HC_INTERLEAVE;

  // `scratch` holds two copies of the written arrays, then the read-only ones.
  const hc_Layout layout = {0, {1, 0, 0}};
  hc_ArrayView from = hc_make_scratch_view(scratch, array_pitch, layout);
  hc_ArrayView to = hc_make_scratch_view(scratch + HC_WRITTEN_ARRAY_COUNT * array_pitch, array_pitch, layout);
  hc_StencilAccessor accessor = {{0}, {HC_NEIGHBOUR_PITCH, 0, 0}, {HC_NEIGHBOUR_PITCH, 0, 0}, 0};
  HC_UNROLL for (int array = 0; array < HC_ARRAY_COUNT; ++array) {
    accessor.row[array] = scratch;
    if ((array >= HC_STORED_ARRAY_COUNT && array < HC_WRITTEN_ARRAY_COUNT) || array >= HC_ACCESSED_ARRAY_COUNT)
      continue;
    if (hc_is_box_stage_input[array] && !has_box_stage) continue;
    global real* copy =
        scratch + (array < HC_WRITTEN_ARRAY_COUNT ? array : HC_WRITTEN_ARRAY_COUNT + array) * array_pitch;
    hc_interleave(copy, length, context->in[array] + first, 0, hc_get_extent(loaded, 0), true);
    if (array >= HC_WRITTEN_ARRAY_COUNT) hc_fill_segment_halos(copy, length);
    accessor.row[array] = copy;
  }

  hc_Row row = hc_make_row(loaded.begin, length * HC_LANES);
  row.lane_length = HC_TRANSPOSES_TILE ? length : 0;
  row.valid_begin = (int)(tile.begin.at[0] - loaded.begin.at[0]);
  row.valid_end = (int)(tile.end.at[0] - loaded.begin.at[0]);
  for (int substep = 0; substep < substep_count; ++substep) {
    const hc_TimeRow time_row = hc_get_time_row(context, substep);
    const hc_Box needed = hc_grow_box(tile, (long)(substep_count - substep) * RADIUS);
    HC_UNROLL for (int array = 0; array < HC_HALO_FIELD_COUNT; ++array) {
      const hc_Lines line = {from.arrays[array], -loaded.begin.at[0], 1, loaded.begin, 1, row.lane_length};
      hc_fill_ghosts(context, time_row, array, line, 0, hc_crosses_boundary(context, needed, 0, HC_LOW),
                     hc_crosses_boundary(context, needed, 0, HC_HIGH));
      hc_fill_segment_halos(from.arrays[array], length);
    }
    HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) accessor.row[array] = from.arrays[array];
    const int stage = (first_stage + substep) % HC_STAGE_COUNT;
    if (has_box_stage) {
      row.applies_box_stage = true;
      hc_advance_row(context, time_row, stage, accessor, row, to, 0);
    } else {
      row.applies_box_stage = false;
      hc_advance_row(context, time_row, stage, accessor, row, to, 0);
    }
    const hc_ArrayView written = to;
    to = from;
    from = written;
  }

  HC_UNROLL for (int array = 0; array < HC_STORED_ARRAY_COUNT; ++array) {
    hc_interleave(from.arrays[array], length, context->out[array] + first, tile.begin.at[0] - loaded.begin.at[0],
                  tile.end.at[0] - loaded.begin.at[0], false);
  }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void hc_sweep(HC_CPU_SWEEP_PARAMETERS) {
  HC_DECLARE_CONTEXT;
  global real* group_scratch =
      scratch + get_group_id(0) * (HC_ACCESSED_ARRAY_COUNT + HC_WRITTEN_ARRAY_COUNT) * scratch_per_array +
      HC_SEGMENT_HALO + HC_LANES;
  hc_Box tile;
  while (hc_dequeue_tile(hc_get_swept_box(&context, begin, end), tile_size, tile_counter, counter_start, &tile)) {
    hc_sweep_tile(&context, tile, first_stage, substep_count, group_scratch, scratch_per_array);
  }
}
