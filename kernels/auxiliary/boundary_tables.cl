// Tabulates a boundary formula that depends only on position, with one work-item per line and depth of `ghosts`.

#include "boundary/conditions.cl"

kernel void hc_tabulate_boundary(HC_CONTEXT_PARAMETERS, const int formula, const int axis, const int side,
                                 const int is_at_ghost, const hc_Box ghosts) {
  HC_DECLARE_CONTEXT;
  if ((long)get_global_id(0) >= hc_get_volume(ghosts)) return;
  const hc_Index index = hc_unflatten(ghosts, get_global_id(0));
  const int depth = (int)index.at[axis];
  *hc_get_boundary_entry(&context, formula, axis, depth, is_at_ghost, index) =
      hc_evaluate_boundary(&context, context.time_table, formula, axis, side, depth, is_at_ghost, index);
}
