// Distributes the cells of a box over the work-groups of a launch, in chunks of rows. The work-items of a GPU's group
// process a chunk together; a CPU's group is a single work-item.

#include "common/box.cl"

HC_INLINE hc_Box hc_get_chunk_grid(hc_Box box) {
  box.end.at[0] = (hc_get_extent(box, 0) + HC_CHUNK_CELLS - 1) / HC_CHUNK_CELLS;
  box.begin.at[0] = 0;
  return box;
}

typedef struct {
  hc_Index first;
  int cells;
} hc_Chunk;

HC_INLINE hc_Chunk hc_get_chunk(hc_Box box, long chunk_index) {
  hc_Chunk chunk;
  chunk.first = hc_unflatten(hc_get_chunk_grid(box), chunk_index);
  chunk.first.at[0] = box.begin.at[0] + chunk.first.at[0] * HC_CHUNK_CELLS;
  chunk.cells = (int)hc_min_long(HC_CHUNK_CELLS, box.end.at[0] - chunk.first.at[0]);
  return chunk;
}

// A CPU's group takes consecutive chunks, which suits the hardware prefetcher. A GPU's groups take them round-robin, so
// that concurrent groups share neighbouring cells in the cache.
#if HC_GROUP == 1
#define HC_FOR_CHUNKS(chunk_index, box)                                      \
  for (long chunk_count = hc_get_volume(hc_get_chunk_grid(box)),             \
            chunk_index = chunk_count * get_group_id(0) / get_num_groups(0), \
            end = chunk_count * (get_group_id(0) + 1) / get_num_groups(0);   \
       chunk_index < end; ++chunk_index)
#else
#define HC_FOR_CHUNKS(chunk_index, box)                                                         \
  for (long chunk_index = get_group_id(0); chunk_index < hc_get_volume(hc_get_chunk_grid(box)); \
       chunk_index += get_num_groups(0))
#endif
