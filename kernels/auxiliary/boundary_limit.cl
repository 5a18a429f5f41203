// The stability limit of the states that boundary conditions impose, such as an inflow into a dry domain.

#include "boundary/conditions.cl"
#include "global/accessor.cl"
#include "stencil/cell.cl"

// The limit of the edge cell `index`, with its fields moved by `fraction` of the way to their first ghost values.
// A state that has no positive limit, such as an extrapolated negative depth, sets none.
HC_INLINE real hc_get_imposed_limit(const hc_KernelContext* context, hc_Index index, int axis, int side,
                                    real fraction) {
  const hc_StencilAccessor accessor = hc_make_accessor(context, hc_get_input_view(context), index);
  hc_Cell cell;
  hc_load_cell(&cell, context, context->time_table, 0, &accessor, index, false);
  HC_UNROLL for (int field = 0; field < HC_HALO_FIELD_COUNT; ++field) {
    if (!hc_has_ghosts(field, axis)) continue;
    const real edge = cell.value[field];
    const real ghost = hc_compute_ghost(context, context->time_table, field, axis, side, 0, index, edge, edge);
    cell.value[field] = fraction * ghost + (1 - fraction) * edge;
  }
  const real limit = hc_call_max_dt(&cell);
  return limit > 0 ? limit : INFINITY;
}

// The minimum over this work-item's part of the slab's edge cells, for the states on the face and in the ghost cell.
HC_INLINE real hc_get_boundary_limit(const hc_KernelContext* context) {
  real min_limit = INFINITY;
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    HC_UNROLL for (int side = HC_LOW; side <= HC_HIGH; ++side) {
      if (!hc_imposes_limit[2 * axis + side]) continue;
      const long edge = side == HC_LOW ? 0 : context->slab.cells.at[axis] - 1;
      const hc_Box owned = context->slab.owned;
      if (edge < owned.begin.at[axis] || edge >= owned.end.at[axis]) continue;
      const hc_Box edge_cells = {hc_set_component(owned.begin, axis, edge),
                                 hc_set_component(owned.end, axis, edge + 1)};
      HC_NO_UNROLL for (long n = get_global_id(0); n < 2 * hc_get_volume(edge_cells); n += get_global_size(0)) {
        const real limit =
            hc_get_imposed_limit(context, hc_unflatten(edge_cells, n / 2), axis, side, (real)(1 + n % 2) / 2);
        min_limit = limit < min_limit ? limit : min_limit;
      }
    }
  }
  return min_limit;
}
