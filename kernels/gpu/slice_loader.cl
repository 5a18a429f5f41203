// The addresses of a work-item of the streaming sweep, and the loading and prefetching of its slices.

#include "gpu/register_block.cl"
#include "gpu/register_boundary.cl"
#include "gpu/slice_staging.cl"

#define HC_LAG (HC_SUBSTEP_COUNT * RADIUS)

// Slices are counted from the tile's first, which keeps the loop's arithmetic in 32 bits.
typedef struct {
  hc_Index corner;  // the first cell of this work-item's block in slice 0
  hc_OutputRange output;
  hc_BoundaryDistances boundaries;
  long offset;  // of the block in slice 0
  int slices;
  int substep_count;
  int first_readable, last_readable;
  int prefetch_end;
  int low_boundary, high_boundary;
} hc_Stream;

HC_INLINE int hc_get_relative_slice(hc_Box tile, long slice) {
  return (int)hc_clamp_long(slice - tile.begin.at[HC_SLAB_AXIS], -(1 << 30), 1 << 30);
}

HC_INLINE hc_Stream hc_make_stream(const hc_KernelContext* context, hc_Box tile, int substep_count) {
  hc_Stream stream;
  stream.substep_count = substep_count;
  stream.corner = hc_shift_index(tile.begin, 0, hc_get_item_x() * HC_CELLS_X - HC_OVERLAP_X);
  if (DIMS == 3) stream.corner.at[1] += hc_get_item_y() * HC_CELLS_Y - HC_LAG;
  stream.output = hc_get_output_range(tile, stream.corner);
  stream.boundaries = hc_get_boundary_distances(context, stream.corner);
  stream.offset = hc_get_offset(context->slab.layout, hc_clamp_to_buffer(context, stream.corner));
  stream.slices = (int)hc_get_extent(tile, HC_SLAB_AXIS);
  stream.first_readable = hc_get_relative_slice(tile, context->slab.padded.begin.at[HC_SLAB_AXIS]);
  stream.last_readable = hc_get_relative_slice(tile, context->slab.padded.end.at[HC_SLAB_AXIS]) - 1;
  stream.prefetch_end = min(stream.last_readable + 1, stream.slices + HC_LAG) - 1 - HC_PREFETCH_DISTANCE;
  stream.low_boundary = hc_get_relative_slice(tile, 0);
  stream.high_boundary = hc_get_relative_slice(tile, context->slab.cells.at[HC_SLAB_AXIS]);
  return stream;
}

// The offset of the block in `slice`, which is clamped to lie at least `margin` slices inside the buffers.
HC_INLINE long hc_get_slice_offset(const hc_KernelContext* context, const hc_Stream* stream, int slice, int margin) {
  return stream->offset + clamp(slice, stream->first_readable + margin, stream->last_readable - margin) *
                              context->slab.layout.pitch[HC_SLAB_AXIS];
}

// The slices whose loads have been issued. If HC_STAGED_SLICE_COUNT is 0, there is one, in `loaded`.
typedef struct {
  hc_Block loaded;
  local hc_StagedSlice* slots;
  uint oldest;
} hc_LoadQueue;

HC_INLINE void hc_stage_slice(const hc_KernelContext* context, const hc_Stream* stream, int slice,
                              local hc_StagedSlice* slot) {
  hc_stage_block(context, hc_get_slice_offset(context, stream, slice, 0), slice < stream->slices + HC_LAG, slot);
}

HC_INLINE void hc_start_load_queue(const hc_KernelContext* context, const hc_Stream* stream,
                                   local hc_StagedSlice* slots, hc_LoadQueue* load_queue) {
  load_queue->slots = slots;
  load_queue->oldest = 0;
  HC_UNROLL for (int n = 0; n < HC_STAGED_SLICE_COUNT; ++n) hc_stage_slice(context, stream, n - HC_LAG, slots + n);
  if (HC_STAGED_SLICE_COUNT == 0)
    hc_load_block(context, HC_LOADED_ARRAY_COUNT, hc_get_slice_offset(context, stream, -HC_LAG, 0),
                  &load_queue->loaded);
}

// Returns `slice` in `block` and issues the next load. `next` is the offset of the block in `slice` + 1.
HC_INLINE void hc_load_slice(const hc_KernelContext* context, const hc_Stream* stream, int slice, long next,
                             hc_LoadQueue* load_queue, hc_Block* block) {
#if HC_STAGED_SLICE_COUNT > 0
  local hc_StagedSlice* slot = load_queue->slots + load_queue->oldest;
  load_queue->oldest = load_queue->oldest + 1 == HC_STAGED_SLICE_COUNT ? 0 : load_queue->oldest + 1;
  hc_unstage_block(slot, block);
  hc_stage_slice(context, stream, slice + HC_STAGED_SLICE_COUNT, slot);
#else
  *block = load_queue->loaded;
  hc_load_block(context, HC_LOADED_ARRAY_COUNT, next, &load_queue->loaded);
#endif
}

// Prefetches HC_PREFETCH_DISTANCE slices ahead of `slice`, including the box stage's inputs if `applies_box_stage`.
HC_INLINE void hc_prefetch_ahead(const hc_KernelContext* context, const hc_Stream* stream, int slice, long next,
                                 bool applies_box_stage) {
  if (HC_PREFETCH_DISTANCE == 0 || slice >= stream->prefetch_end) return;
  const long pitch = context->slab.layout.pitch[HC_SLAB_AXIS];
  HC_UNROLL for (int array = 0; array < HC_ACCESSED_ARRAY_COUNT; ++array) {
    // Several staged slices cover the latency by themselves.
    if (array < HC_LOADED_ARRAY_COUNT && HC_STAGED_SLICE_COUNT < 2)
      hc_prefetch_block(context, array, next + HC_PREFETCH_DISTANCE * pitch);
    if (array < HC_REGISTER_ARRAY_COUNT || (hc_is_box_stage_input[array] && !applies_box_stage)) continue;
    hc_prefetch_block(context, array, next + (HC_PREFETCH_DISTANCE - 1 - RADIUS) * pitch);
  }
}
