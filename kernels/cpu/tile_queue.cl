// The dynamic tile queue of the CPU sweeps. There is one work-group per core, of one work-item with its own scratch
// memory. Each group dequeues tiles until none is left.

#include "common/sweep_arguments.cl"

// `tile_counter` is never reset; `counter_start` is its value at the start of this launch.
#define HC_CPU_SWEEP_PARAMETERS                                                                      \
  HC_SWEEP_PARAMETERS, const hc_Index tile_size, global real *scratch, const long scratch_per_array, \
      global uint *tile_counter, const uint counter_start

// Sets `tile` to the next tile of `box`, if there is one.
HC_INLINE bool hc_dequeue_tile(hc_Box box, hc_Index tile_size, global uint* tile_counter, uint counter_start,
                               hc_Box* tile) {
  hc_Box tiles = {{{0, 0, 0}}, {{1, 1, 1}}};
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    tiles.end.at[axis] = (hc_get_extent(box, axis) + tile_size.at[axis] - 1) / tile_size.at[axis];
  }
  const uint tile_index = atomic_inc(tile_counter) - counter_start;
  const hc_Index position = hc_unflatten(tiles, tile_index);
  *tile = box;
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    tile->begin.at[axis] += position.at[axis] * tile_size.at[axis];
    tile->end.at[axis] = hc_min_long(tile->begin.at[axis] + tile_size.at[axis], box.end.at[axis]);
  }
  return tile_index < hc_get_volume(tiles);
}
