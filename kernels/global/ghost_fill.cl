// Applies the boundary conditions to lines of cells in global memory.

#include "boundary/conditions.cl"
#include "global/array_view.cl"

// Adjacent lines of one array that span the grid along an axis. The axis is a separate argument: as a member, it would
// keep NVIDIA's compiler from holding anything that it indexes in registers.
typedef struct {
  global real* array;
  long origin;  // of position 0 on the first line
  long pitch;
  hc_Index first;    // the first line's index along the other axes
  long count;        // further lines follow along x
  long lane_length;  // cpu/sweep_1d.cl's interleaving of the cells from `first` on, or 0
  hc_Ring ring;
} hc_Lines;

HC_INLINE hc_Lines hc_make_lines(hc_ArrayView view, global real* array, int axis, hc_Index first, long count) {
  const long pitch = axis == 0 ? 1 : view.layout.pitch[axis];
  const hc_Index start = hc_set_component(first, axis, 0);
  const long origin = axis == HC_SLAB_AXIS ? hc_get_offset(view.layout, start) : hc_get_view_offset(view, start);
  const hc_Lines lines = {array, origin, pitch, first, count, 0, view.ring};
  return lines;
}

HC_INLINE global real* hc_get_line_cell(hc_Lines lines, int axis, long position) {
  if (axis == HC_SLAB_AXIS) position = hc_get_ring_slot(lines.ring, position);
  if (lines.lane_length == 0) return lines.array + (lines.origin + position * lines.pitch);
  const uint distance = (uint)(position - lines.first.at[0]);
  return lines.array + (distance % (uint)lines.lane_length * HC_LANES + distance / (uint)lines.lane_length);
}

HC_INLINE void hc_fill_ghost(const hc_KernelContext* context, hc_TimeRow time_row, int array, hc_Lines lines, int axis,
                             int side, int depth) {
  const long cells = context->slab.cells.at[axis];
  global real* ghost = hc_get_line_cell(lines, axis, side == HC_LOW ? -1 - depth : cells + depth);
  global const real* mirror = hc_get_line_cell(lines, axis, side == HC_LOW ? depth : cells - 1 - depth);
  global const real* edge = hc_get_line_cell(lines, axis, side == HC_LOW ? 0 : cells - 1);
  for (long n = 0; n < lines.count; ++n) {
    ghost[n] = hc_compute_ghost(context, time_row, array, axis, side, depth, hc_shift_index(lines.first, 0, n),
                                mirror[n], edge[n]);
  }
}

// Alternates between the two boundaries by increasing depth, because on a grid thinner than RADIUS the mirror cell of
// one is a ghost cell of the other.
HC_INLINE void hc_fill_ghosts(const hc_KernelContext* context, hc_TimeRow time_row, int array, hc_Lines lines, int axis,
                              bool low, bool high) {
  if (!hc_has_ghosts(array, axis)) return;
  HC_NO_UNROLL for (int depth = 0; depth < RADIUS; ++depth) {
    if (low) hc_fill_ghost(context, time_row, array, lines, axis, HC_LOW, depth);
    if (high) hc_fill_ghost(context, time_row, array, lines, axis, HC_HIGH, depth);
  }
}

// One cell of each line along `axis` whose ghost cells lie in `required`. Corners are filled along x, then y, then z,
// so the lines include the ghost cells of the lower axes.
HC_INLINE hc_Box hc_get_line_origins(const hc_KernelContext* context, hc_Box required, int axis) {
  hc_Box origins = hc_clip_to_grid(context, required, 0);
  const hc_Box with_ghosts = hc_clip_to_grid(context, required, HC_BOX_STENCIL ? RADIUS : 0);
  HC_UNROLL for (int earlier = 0; earlier < axis; ++earlier) {
    origins.begin.at[earlier] = with_ghosts.begin.at[earlier];
    origins.end.at[earlier] = with_ghosts.end.at[earlier];
  }
  origins.begin.at[axis] = 0;
  origins.end.at[axis] = 1;
  return origins;
}

// Fills the ghost cells of the fields that are read at an offset, on `count` lines along `axis`.
HC_INLINE void hc_fill_view_ghosts(const hc_KernelContext* context, hc_TimeRow time_row, hc_ArrayView view, int axis,
                                   hc_Index first, long count, bool low, bool high) {
  HC_UNROLL for (int array = 0; array < HC_HALO_FIELD_COUNT; ++array) {
    hc_fill_ghosts(context, time_row, array, hc_make_lines(view, view.arrays[array], axis, first, count), axis, low,
                   high);
  }
}
