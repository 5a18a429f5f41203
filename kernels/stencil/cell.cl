// One cell as a plugin sees it. The file that includes this one must first include an accessor, which defines
// hc_StencilAccessor and hc_read_array for the memory in which it keeps the neighbours.
//
// The variables of a cell are the arrays, then the parameters that need no array, then the plugin's outputs, then a
// zero that stands for a vector's unused components.

#include "common/coordinates.cl"

#define HC_ZERO (HC_VARIABLE_COUNT - 1)

typedef struct {
  const hc_KernelContext* context;
  const hc_StencilAccessor* accessor;
  hc_TimeRow time_row;
  hc_Index index;
  hc_CellPosition location;
  int stage;
  bool applies_sources;  // sweeps leave sources to auxiliary/point_patches.cl
  int fault;             // the bits of common/abi.h
  real value[HC_VARIABLE_COUNT];
  real next[HC_VARIABLE_COUNT];
  real ddt[HC_VARIABLE_COUNT];
} hc_Cell;

HC_INLINE void hc_reset_next(hc_Cell* cell) {
  HC_UNROLL for (int variable = 0; variable < HC_VARIABLE_COUNT; ++variable) cell->next[variable] =
      cell->value[variable];
}

HC_INLINE void hc_load_cell(hc_Cell* cell, const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                            const hc_StencilAccessor* accessor, hc_Index index, bool applies_sources) {
  cell->context = context;
  cell->accessor = accessor;
  cell->time_row = time_row;
  cell->index = index;
  cell->location = hc_get_cell_centre(context, index);
  cell->stage = stage;
  cell->applies_sources = applies_sources;
  cell->fault = 0;
  HC_UNROLL for (int variable = 0; variable < HC_VARIABLE_COUNT; ++variable) {
    cell->value[variable] = variable < HC_ARRAY_COUNT ? hc_read_array(accessor, variable, 0, 0, 0)
                            : variable < HC_FIRST_OUTPUT
                                ? hc_evaluate_formula(context, time_row, variable - HC_ARRAY_COUNT, cell->location)
                                : 0;
    cell->ddt[variable] = 0;
  }
  hc_reset_next(cell);
}

HC_INLINE void hc_report_fault(const hc_KernelContext* context, int fault) {
  if (fault != 0) atomic_or(context->faults, fault);
}

HC_INLINE int hc_max_distance(int distance, int offset) {
  return offset > distance ? offset : -offset > distance ? -offset : distance;
}

HC_INLINE real hc_at(hc_Cell* cell, int variable, int i, int j, int k) {
  if (DIMS < 2) j = 0;
  if (DIMS < 3) k = 0;
  const int distance = hc_max_distance(hc_max_distance(hc_max_distance(0, i), j), k);
  if (distance == 0) return cell->value[variable];

  const bool diagonal = (i != 0) + (j != 0) + (k != 0) > 1;
  const int fault = (distance > RADIUS ? 1 << (distance < HC_FARTHEST_FAULT ? distance : HC_FARTHEST_FAULT) : 0) |
                    (diagonal && !HC_BOX_STENCIL ? HC_DIAGONAL_FAULT : 0);
  cell->fault |= fault;
  if (fault != 0) return NAN;

  if (variable < HC_ARRAY_COUNT) return hc_read_array(cell->accessor, variable, i, j, k);
  if (!hc_varies[variable]) return cell->value[variable];
  const int offset[3] = {i, j, k};
  hc_Index index = cell->index;
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    index.at[axis] = hc_wrap_index(cell->context, axis, index.at[axis] + offset[axis]);
  }
  return hc_evaluate_formula(cell->context, cell->time_row, variable - HC_ARRAY_COUNT,
                             hc_get_cell_centre(cell->context, index));
}

HC_INLINE real hc_along(hc_Cell* cell, int variable, int axis, int n) {
  return hc_at(cell, variable, axis == 0 ? n : 0, axis == 1 ? n : 0, axis == 2 ? n : 0);
}

HC_INLINE real hc_get_spacing(const hc_Cell* cell, int axis) {
  const real* spacings = cell->context->constants + HC_SPACING;
  return HC_EQUAL_SPACING || axis == 0 ? spacings[0] : axis == 1 ? spacings[1] : spacings[2];
}

HC_INLINE real hc_unit_laplacian(hc_Cell* cell, int variable) {
  const real centre = cell->value[variable];
  // Adjacent cells share each difference, and no instruction reads the registers of three cells.
  if (DIMS == 1) return (hc_along(cell, variable, 0, 1) - centre) - (centre - hc_along(cell, variable, 0, -1));
  real sum = hc_along(cell, variable, 0, -1) + hc_along(cell, variable, 0, 1);
  if (!HC_EQUAL_SPACING) sum = fma((real)-2, centre, sum);
  HC_UNROLL for (int axis = 1; axis < DIMS; ++axis) {
    const real pair = hc_along(cell, variable, axis, -1) + hc_along(cell, variable, axis, 1);
    sum = HC_EQUAL_SPACING ? sum + pair
                           : fma(cell->context->constants[HC_AXIS_WEIGHT + axis], fma((real)-2, centre, pair), sum);
  }
  return HC_EQUAL_SPACING ? fma((real)(-2 * DIMS), centre, sum) : sum;
}

HC_INLINE real hc_laplacian(hc_Cell* cell, int variable) {
  return hc_unit_laplacian(cell, variable) * cell->context->constants[HC_INVERSE_DX_SQUARED];
}

// Returns -0 where there is no source: adding it changes no bit, so the compiler drops the addition.
HC_INLINE real hc_get_source(const hc_Cell* cell, int variable) {
  const int slot = hc_source_slots[variable];
  if (!cell->applies_sources || slot < 0) return -(real)0;
  global const long* sorted = cell->context->source_cells;
  long first = 0;
  for (long count = cell->context->slab.source_count; count > 1; count -= count / 2) {
    if (sorted[first + count / 2] <= (long)cell->location.cell_number) first += count / 2;
  }
  if (sorted[first] != (long)cell->location.cell_number) return -(real)0;
  return (real)cell->time_row[HC_FIRST_SOURCE_COLUMN + first * HC_SOURCE_SLOT_COUNT + slot];
}

// hc_call_NAME calls a hook of `plugin_hooks`, or returns its default if the plugin lacks it. The host generates the
// definitions. Diagnostic 0 is the energy, and the plugin's own follow.
#define HC_DECLARE_HOOK(type, name) HC_INLINE type hc_call_##name(hc_Cell* hc_cell);
HC_EACH_HOOK(HC_DECLARE_HOOK)
HC_INLINE real hc_call_diagnostic(hc_Cell* hc_cell, int diagnostic);
