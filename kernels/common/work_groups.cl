// The tile of a work-group and the coordinates of its work-items, in a sweep that has one group per tile.

#include "common/box.cl"

HC_INLINE uint hc_count_tiles(hc_Box box, hc_Index size, int axis) {
  return (hc_get_extent(box, axis) + size.at[axis] - 1) / size.at[axis];
}

// Tile `tile_index` of `box`; x varies fastest.
HC_INLINE hc_Box hc_get_tile(hc_Box box, hc_Index size, uint tile_index) {
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    const uint tiles = axis < HC_SLAB_AXIS ? hc_count_tiles(box, size, axis) : UINT_MAX;
    box.begin.at[axis] += tile_index % tiles * size.at[axis];
    box.end.at[axis] = hc_min_long(box.end.at[axis], box.begin.at[axis] + size.at[axis]);
    tile_index /= tiles;
  }
  return box;
}

HC_INLINE int hc_get_item_x(void) { return HC_GROUP_Y == 1 ? get_local_id(0) : get_local_id(0) % HC_GROUP_X; }
HC_INLINE int hc_get_item_y(void) { return HC_GROUP_Y == 1 ? 0 : get_local_id(0) / HC_GROUP_X; }
