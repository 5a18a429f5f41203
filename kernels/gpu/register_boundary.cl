// Applies the boundary conditions to the cells that a work-item holds in registers.
//
// Registers cannot be indexed at run time. But blocks start at multiples of their size, and the program is built for
// the grid's size modulo that (hc_boundary_phases), so a boundary can cross a block at only a few positions. The code
// tests each of them.

#include "boundary/conditions.cl"
#include "gpu/local_halo_exchange.cl"
#include "gpu/register_accessor.cl"
#include "stencil/box_stage.cl"

#define HC_BLOCK_AXES (DIMS == 3 && HC_HAS_REGISTER_HALO ? 2 : 1)

// The distance of each domain boundary from the block's first cell, clamped to a range that exceeds any block.
typedef struct {
  int distance[HC_BLOCK_AXES][2];
} hc_BoundaryDistances;

HC_INLINE hc_BoundaryDistances hc_get_boundary_distances(const hc_KernelContext* context, hc_Index corner) {
  hc_BoundaryDistances boundaries;
  HC_UNROLL for (int axis = 0; axis < HC_BLOCK_AXES; ++axis) {
    boundaries.distance[axis][HC_LOW] = (int)hc_clamp_long(-corner.at[axis], -1024, 1024);
    boundaries.distance[axis][HC_HIGH] =
        (int)hc_clamp_long(context->slab.cells.at[axis] - corner.at[axis], -1024, 1024);
  }
  return boundaries;
}

// The register of the cell at `position` along `axis`, and at `across` along the block's other axis.
HC_INLINE real* hc_get_register(hc_Registers* registers, int array, int axis, int position, int across) {
  return &registers->cells[array][HC_EXCHANGED_SLICE][HC_HALO_Y + (axis == 0 ? across : position)]
                          [RADIUS + (axis == 0 ? position : across)];
}

// If `is_boundary`, sets the ghost cells of a domain boundary between the positions `face` - 1 and `face`.
HC_INLINE void hc_set_ghosts(const hc_KernelContext* context, hc_TimeRow time_row, hc_Registers* registers,
                             hc_Index corner, int axis, int side, int face, bool is_boundary) {
  // In float, computing and discarding a simple ghost value costs less than a branch, which blocks scheduling.
  if ((!HC_CHEAP_GHOSTS || HC_DOUBLE) && !is_boundary) return;
  const int cells = axis == 0 ? HC_CELLS_X : HC_CELLS_Y;
  const int line_count = axis == 0 ? HC_CELLS_Y : HC_CELLS_X;
  const int corners = axis == 0 ? HC_CORNER_Y : HC_CORNER_X;
  const int outward = side == HC_LOW ? -1 : 1;
  const int edge = side == HC_LOW ? face : face - 1;
  HC_UNROLL for (int array = 0; array < HC_HALO_FIELD_COUNT; ++array) {
    HC_UNROLL for (int depth = 0; depth < RADIUS; ++depth) {
      const int ghost = edge + outward * (1 + depth);
      if (!hc_has_ghosts(array, axis) || ghost < -RADIUS || ghost >= cells + RADIUS) continue;
      HC_UNROLL for (int line = -corners; line < line_count + corners; ++line) {
        real* cell = hc_get_register(registers, array, axis, ghost, line);
        const real value =
            hc_compute_ghost(context, time_row, array, axis, side, depth, hc_shift_index(corner, 1 - axis, line),
                             *hc_get_register(registers, array, axis, edge - outward * depth, line),
                             *hc_get_register(registers, array, axis, edge, line));
        *cell = is_boundary ? value : *cell;
      }
    }
  }
}

// Sets the ghost cells within the exchanged slice, whose first cell is `corner`.
HC_INLINE void hc_apply_slice_boundary(const hc_KernelContext* context, hc_TimeRow time_row, hc_Registers* registers,
                                       hc_Index corner, hc_BoundaryDistances boundaries) {
  HC_UNROLL for (int axis = 0; axis < HC_BLOCK_AXES; ++axis) {
    if (hc_periodic[axis]) continue;
    const int cells = axis == 0 ? HC_CELLS_X : HC_CELLS_Y;
    HC_UNROLL for (int side = HC_LOW; side <= HC_HIGH; ++side) {
      // Faces from which a ghost lies within the radius of a cell of this block.
      const int first = side == HC_LOW ? 1 - RADIUS : 1;
      const int offset = hc_get_owner_index(hc_boundary_phases[axis][side] - first + cells, cells);
      HC_UNROLL for (int face = first + offset; face < first + cells + RADIUS - 1; face += cells) {
        hc_set_ghosts(context, time_row, registers, corner, axis, side, face, boundaries.distance[axis][side] == face);
      }
    }
  }
}

#if DIMS > 1
HC_INLINE void hc_set_ghost_slice(const hc_KernelContext* context, hc_TimeRow time_row, hc_Registers* registers,
                                  hc_Index corner, int side, int depth, int edge) {
  const int outward = side == HC_LOW ? -1 : 1;
  HC_FOR_EXCHANGED_ROWS(array, y) {
    if (!hc_has_ghosts(array, HC_SLAB_AXIS)) continue;
    HC_UNROLL for (int x = -HC_CORNER_X; x < HC_CELLS_X + HC_CORNER_X; ++x) {
      registers->cells[array][edge + outward * (1 + depth)][HC_HALO_Y + y][RADIUS + x] = hc_compute_ghost(
          context, time_row, array, HC_SLAB_AXIS, side, depth, hc_shift_index(hc_shift_index(corner, 0, x), 1, y),
          registers->cells[array][edge - outward * depth][HC_HALO_Y + y][RADIUS + x],
          registers->cells[array][edge][HC_HALO_Y + y][RADIUS + x]);
    }
  }
}

// Sets the ghost slices: all low ones when slice 0 is the middle one, and each high one as it enters the queue.
// `from_low` and `from_high` are the middle slice's index relative to each boundary.
HC_INLINE void hc_apply_stream_boundary(const hc_KernelContext* context, hc_TimeRow time_row, hc_Registers* registers,
                                        hc_Index corner, int from_low, int from_high) {
  if (from_low == 0) {
    HC_UNROLL for (int depth = 0; depth < RADIUS; ++depth) {
      hc_set_ghost_slice(context, time_row, registers, corner, HC_LOW, depth, RADIUS);
    }
  }
  HC_UNROLL for (int depth = 0; depth < RADIUS; ++depth) {
    if (from_high + RADIUS == depth)
      hc_set_ghost_slice(context, time_row, registers, corner, HC_HIGH, depth, HC_NEWEST_SLICE - 1 - depth);
  }
}
#endif

// Whether `required` crosses a domain boundary of the first `axis_count` axes, or intersects a stage box there.
HC_INLINE bool hc_intersects_boundary(const hc_KernelContext* context, hc_Box required, int axis_count) {
  bool intersects = hc_intersects_stage_box(context, required, axis_count);
  HC_UNROLL for (int axis = 0; axis < axis_count; ++axis) {
    intersects |=
        hc_crosses_boundary(context, required, axis, HC_LOW) || hc_crosses_boundary(context, required, axis, HC_HIGH);
  }
  return intersects;
}

// The index nearest to `corner` at which a block and its halo lie within the buffers.
HC_INLINE hc_Index hc_clamp_to_buffer(const hc_KernelContext* context, hc_Index corner) {
  const hc_Box padded = context->slab.padded;
  corner.at[0] = hc_clamp_long(corner.at[0], (padded.begin.at[0] - HC_CELLS_X) & -HC_VECTOR_WIDTH,
                               padded.end.at[0] & -HC_VECTOR_WIDTH);
  if (DIMS == 3) corner.at[1] = hc_clamp_long(corner.at[1], padded.begin.at[1] - HC_CELLS_Y, padded.end.at[1]);
  return corner;
}
