// Stages slices in local memory between the grid and a work-item's registers. An asynchronous copy hides the latency of
// global memory without occupying registers. Each work-item accesses only its own entries.

#include "gpu/nvidia_ptx.cl"
#include "gpu/register_accessor.cl"

#define HC_LOADED_ARRAY_COUNT \
  (HC_REGISTER_ARRAY_COUNT < HC_STORED_ARRAY_COUNT ? HC_REGISTER_ARRAY_COUNT : HC_STORED_ARRAY_COUNT)

typedef struct {
  hc_packed_reals vectors[HC_LOADED_ARRAY_COUNT][HC_CELLS_Y][HC_CELLS_X / HC_VECTOR_WIDTH][HC_GROUP_X * HC_GROUP_Y];
} hc_StagedSlice;

HC_INLINE void hc_start_copy(local hc_packed_reals* to, global const real* from) {
#if HC_ASYNC_COPY
  hc_copy_async(to, from);
#else
  *to = hc_load_vector(from).packed;
#endif
}

// Starts to copy the block at `offset` to `slot`. Commits a copy group even if not `needed`, since hc_unstage_block
// counts groups.
HC_INLINE void hc_stage_block(const hc_KernelContext* context, long offset, bool needed, local hc_StagedSlice* slot) {
  HC_UNROLL for (int array = 0; array < HC_LOADED_ARRAY_COUNT; ++array) {
    HC_FOR_ROWS(y)
      HC_FOR_VECTORS(x) {
        if (!needed) continue;
        hc_start_copy(&slot->vectors[array][y][x / HC_VECTOR_WIDTH][get_local_id(0)],
                      context->in[array] + offset + y * context->slab.layout.pitch[1] + x);
      }
  }
#if HC_ASYNC_COPY
  hc_commit_async_copies();
#endif
}

// Waits for the oldest of the HC_STAGED_SLICE_COUNT pending slices, which is in `slot`, and reads it into `block`.
HC_INLINE void hc_unstage_block(local const hc_StagedSlice* slot, hc_Block* block) {
#if HC_ASYNC_COPY
  hc_wait_for_oldest_copies();
#endif
  HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) {
    HC_FOR_ROWS(y)
      HC_FOR_VECTORS(x) {
        hc_unpack_vector(
            array < HC_LOADED_ARRAY_COUNT ? slot->vectors[array][y][x / HC_VECTOR_WIDTH][get_local_id(0)] : 0,
            &block->cells[array][y][x]);
      }
  }
}
