// Arithmetic on cell indices and boxes.

#include "common/abi.h"
#include "common/compiler.cl"

// The slowest-varying axis. The grid is split along it, and the sweeps stream along it. A slice is normal to it.
#define HC_SLAB_AXIS (DIMS - 1)

HC_INLINE long hc_min_long(long a, long b) { return a < b ? a : b; }
HC_INLINE long hc_max_long(long a, long b) { return a > b ? a : b; }
HC_INLINE long hc_clamp_long(long i, long min_value, long max_value) {
  return hc_min_long(hc_max_long(i, min_value), max_value);
}
HC_INLINE long hc_modulo(long i, long n) { return (i % n + n) % n; }

HC_INLINE hc_Index hc_shift_index(hc_Index index, int axis, long distance) {
  index.at[axis] += distance;
  return index;
}

HC_INLINE hc_Index hc_set_component(hc_Index index, int axis, long position) {
  index.at[axis] = position;
  return index;
}

// The number of cells along an axis.
HC_INLINE long hc_get_extent(hc_Box box, int axis) { return axis < DIMS ? box.end.at[axis] - box.begin.at[axis] : 1; }

HC_INLINE hc_Box hc_make_box(hc_Index first, long columns, long rows, long planes) {
  const hc_Box box = {first, {{first.at[0] + columns, first.at[1] + rows, first.at[2] + planes}}};
  return box;
}

HC_INLINE bool hc_contains(hc_Box box, hc_Index index) {
  bool inside = true;
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    inside &= box.begin.at[axis] <= index.at[axis] && index.at[axis] < box.end.at[axis];
  }
  return inside;
}

HC_INLINE hc_Box hc_grow_box(hc_Box box, long width) {
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    box.begin.at[axis] -= width;
    box.end.at[axis] += width;
  }
  return box;
}

// The cell of `box` with the given `flat_index`; x varies fastest.
HC_INLINE hc_Index hc_unflatten(hc_Box box, long flat_index) {
  hc_Index index = box.begin;
  HC_UNROLL for (int axis = 0; axis < HC_SLAB_AXIS; ++axis) {
    index.at[axis] += flat_index % hc_get_extent(box, axis);
    flat_index /= hc_get_extent(box, axis);
  }
  return hc_shift_index(index, HC_SLAB_AXIS, flat_index);
}

HC_INLINE long hc_get_volume(hc_Box box) {
  return hc_get_extent(box, 0) * hc_get_extent(box, 1) * hc_get_extent(box, 2);
}

HC_INLINE long hc_get_offset(hc_Layout layout, hc_Index index) {
  long offset = layout.origin + index.at[0];
  HC_UNROLL for (int axis = 1; axis < DIMS; ++axis) offset += index.at[axis] * layout.pitch[axis];
  return offset;
}
