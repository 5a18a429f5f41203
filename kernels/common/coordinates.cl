// Cell indices relative to the domain boundaries, and their positions in space.

#include "common/arguments.cl"
#include "common/formula_functions.cl"

enum { HC_LOW, HC_HIGH };

// The part of `box` at most `width` cells outside the grid. Periodic axes are not clipped.
HC_INLINE hc_Box hc_clip_to_grid(const hc_KernelContext* context, hc_Box box, long width) {
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    if (hc_periodic[axis]) continue;
    box.begin.at[axis] = hc_max_long(box.begin.at[axis], -width);
    box.end.at[axis] = hc_min_long(box.end.at[axis], context->slab.cells.at[axis] + width);
  }
  return box;
}

// The cells of `box` inside the grid, and all RADIUS ghost cells of each domain boundary that `box` crosses.
HC_INLINE hc_Box hc_extend_to_ghosts(const hc_KernelContext* context, hc_Box box) {
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    if (hc_periodic[axis]) continue;
    if (box.begin.at[axis] < 0) box.begin.at[axis] = -RADIUS;
    if (box.end.at[axis] > context->slab.cells.at[axis]) box.end.at[axis] = context->slab.cells.at[axis] + RADIUS;
  }
  return box;
}

HC_INLINE bool hc_crosses_boundary(const hc_KernelContext* context, hc_Box required, int axis, int side) {
  if (hc_periodic[axis]) return false;
  return side == HC_LOW ? required.begin.at[axis] < 0 : required.end.at[axis] > context->slab.cells.at[axis];
}

// Maps `i` into the grid: wrapped on a periodic axis, mirrored on another.
HC_INLINE long hc_wrap_index(const hc_KernelContext* context, int axis, long i) {
  const long cells = context->slab.cells.at[axis];
  // The division is needed only if the grid is thinner than a pass's halo, so that `i` wraps more than once.
  if (HC_IS_THIN_GRID) i = hc_modulo(i, hc_periodic[axis] ? cells : 2 * cells);
  if (hc_periodic[axis]) return i < 0 ? i + cells : i >= cells ? i - cells : i;
  return i < 0 ? -1 - i : i >= cells ? 2 * cells - 1 - i : i;
}

// Where a formula is evaluated. An unused axis is at 0.
typedef struct {
  hc_high_precision position[3];
  ulong cell_number;
} hc_CellPosition;

HC_INLINE hc_high_precision hc_get_coordinate(const hc_KernelContext* context, int axis,
                                              hc_high_precision cells_from_origin) {
  return context->precise_constants[HC_ORIGIN + axis] +
         cells_from_origin * context->precise_constants[HC_PRECISE_SPACING + axis];
}

HC_INLINE hc_CellPosition hc_get_cell_centre(const hc_KernelContext* context, hc_Index index) {
  hc_CellPosition location = {{0, 0, 0}, 0};
  HC_UNROLL for (int axis = HC_SLAB_AXIS; axis >= 0; --axis) {
    const long i = hc_periodic[axis] ? hc_wrap_index(context, axis, index.at[axis]) : index.at[axis];
    location.position[axis] = hc_get_coordinate(context, axis, (hc_high_precision)i + (hc_high_precision)0.5f);
    location.cell_number = location.cell_number * context->slab.cells.at[axis] + i;
  }
  return location;
}

#define HC_FORMULA_PARAMETERS                                                                         \
  constant hc_high_precision *numbers, hc_high_precision x, hc_high_precision y, hc_high_precision z, \
      hc_high_precision t, ulong cell_number
#define HC_FORMULA_ARGUMENTS                                                                    \
  context->precise_constants, location.position[0], location.position[1], location.position[2], \
      HC_IS_TIME_DEPENDENT ? time_row[0] : 0, location.cell_number

// Evaluates entry `formula` of the FormulaTable. The host generates the definition.
HC_INLINE real hc_evaluate_formula(const hc_KernelContext* context, hc_TimeRow time_row, int formula,
                                   hc_CellPosition location);
