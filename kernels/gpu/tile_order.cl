// The order in which the streaming sweep's tiles start. Tiles in a stage box, or at a boundary whose values come from
// memory, take longest, and would leave most compute units idle if they came last. Where boundaries are cheap,
// row-major order is faster.

#include "common/work_groups.cl"

// The tiles per axis that may touch a boundary: the first, and the last two, since the last may be narrow.
#define HC_BOUNDARY_TILE_COUNT 3

// The row-major index of this work-group's tile.
HC_INLINE uint hc_get_tile_index(hc_Box box, hc_Index size) {
  if (!HC_BOUNDARY_TILES_FIRST) return get_group_id(0);
  hc_Box candidates;
  HC_UNROLL for (int axis = 0; axis < 3; ++axis) {
    candidates.begin.at[axis] = 0;
    candidates.end.at[axis] = hc_count_tiles(box, size, axis);
  }
  const hc_Index counts = candidates.end;

  // Each axis is rotated so that its boundary tiles come first. Those of y start first, then those of x.
  long rank = get_group_id(0);
  HC_UNROLL for (int axis = HC_SLAB_AXIS - 1; axis >= 0; --axis) {
    hc_Box boundary_tiles = candidates;
    boundary_tiles.end.at[axis] = hc_min_long(counts.at[axis], HC_BOUNDARY_TILE_COUNT);
    if (rank < hc_get_volume(boundary_tiles)) {
      candidates = boundary_tiles;
      break;
    }
    rank -= hc_get_volume(boundary_tiles);
    candidates.begin.at[axis] = boundary_tiles.end.at[axis];
  }

  const hc_Index position = hc_unflatten(candidates, rank);
  uint tile_index = 0;
  HC_UNROLL for (int axis = HC_SLAB_AXIS; axis >= 0; --axis) {
    const uint count = counts.at[axis];
    tile_index = tile_index * count + ((uint)position.at[axis] + (count - 1) * (HC_BOUNDARY_TILE_COUNT - 1)) % count;
  }
  return tile_index;
}
