// The boundary conditions. Every sweep computes its ghost cells with hc_compute_ghost.

#include "common/coordinates.cl"

// Evaluates `formula` at the centre of the ghost cell if `is_at_ghost`, else on the domain boundary.
HC_INLINE real hc_evaluate_boundary(const hc_KernelContext* context, hc_TimeRow time_row, int formula, int axis,
                                    int side, int depth, bool is_at_ghost, hc_Index line) {
  const long cells = context->slab.cells.at[axis];
  hc_CellPosition location =
      hc_get_cell_centre(context, hc_set_component(line, axis, side == HC_LOW ? -1 - depth : cells + depth));
  if (!is_at_ghost)
    location.position[axis] = hc_get_coordinate(context, axis, side == HC_LOW ? 0 : (hc_high_precision)cells);
  return hc_evaluate_formula(context, time_row, formula, location);
}

// The table of `formula` has an entry per line that crosses the boundary, including the corners, and per `depth` if
// `is_at_ghost`. See FormulaTable::Face.
HC_INLINE global real* hc_get_boundary_entry(const hc_KernelContext* context, int formula, int axis, int depth,
                                             bool is_at_ghost, hc_Index line) {
  int entry = is_at_ghost ? depth : 0;
  HC_UNROLL for (int across = HC_SLAB_AXIS; across >= 0; --across) {
    if (across == axis) continue;
    const int line_count = (int)context->slab.cells.at[across] + 2 * RADIUS;
    const long i = hc_periodic[across] ? hc_wrap_index(context, across, line.at[across]) : line.at[across];
    entry = entry * line_count + clamp((int)i + RADIUS, 0, line_count - 1);
  }
  return context->boundary_tables + ((int)context->precise_constants[HC_BOUNDARY_TABLE_OFFSETS + formula] + entry);
}

// A formula that depends only on position is tabulated once, by auxiliary/boundary_tables.cl.
HC_INLINE real hc_get_boundary_value(const hc_KernelContext* context, hc_TimeRow time_row, int formula, int axis,
                                     int side, int depth, bool is_at_ghost, hc_Index line) {
  return hc_is_tabulated[formula]
             ? *hc_get_boundary_entry(context, formula, axis, depth, is_at_ghost, line)
             : hc_evaluate_boundary(context, time_row, formula, axis, side, depth, is_at_ghost, line);
}

// The value of the ghost cell at `depth` (0 touches the boundary). `line` gives its index along the other axes.
// `mirror` is the value at the same depth inside the grid, and `edge` that of the last cell inside.
HC_INLINE real hc_compute_ghost(const hc_KernelContext* context, hc_TimeRow time_row, int array, int axis, int side,
                                int depth, hc_Index line, real mirror, real edge) {
  const int kind = hc_boundary_kinds[array][axis][side];
  if (kind == HC_MIRROR) return mirror;
  if (kind == HC_NEGATED_MIRROR) return -mirror;
  if (kind == HC_ZERO_GRADIENT) return edge;

  const int formula = hc_boundary_formulas[array][axis][side];
  const real value = hc_get_boundary_value(context, time_row, formula, axis, side, depth, kind == HC_GHOST, line);
  const real distance = (real)(2 * depth + 1) * context->constants[HC_SPACING + axis];

  if (kind == HC_GHOST) return value;
  if (kind == HC_DIRICHLET) return 2 * value - mirror;
  if (kind == HC_NEUMANN) return mirror + value * distance;
  // The formula of the Robin coefficient A directly follows that of the value F.
  const real robin_weight =
      hc_get_boundary_value(context, time_row, formula + 1, axis, side, depth, false, line) * distance / 2;
  return mirror * ((1 - robin_weight) / (1 + robin_weight)) + value * distance / (1 + robin_weight);
}

HC_INLINE bool hc_has_ghosts(int array, int axis) {
  return !hc_periodic[axis] && hc_boundary_kinds[array][axis][HC_LOW] != HC_NO_BOUNDARY;
}
