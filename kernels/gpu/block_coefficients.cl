// The coefficients of the box stage for the block of cells that a work-item holds.

#include "common/work_groups.cl"
#include "gpu/register_accessor.cl"
#include "stencil/box_stage.cl"

// The term of each axis.
typedef struct {
  real columns[HC_COEFFICIENT_COUNT][HC_CELLS_X];
  real rows[HC_COEFFICIENT_COUNT][HC_CELLS_Y];
  real slice[HC_COEFFICIENT_COUNT];
} hc_BlockCoefficients;

HC_INLINE hc_BlockCoefficients hc_compute_block_coefficients(const hc_KernelContext* context, hc_Index corner) {
  hc_BlockCoefficients coefficients;
  HC_FOR_COEFFICIENTS(coefficient) {
    HC_FOR_COLUMNS(x)
      coefficients.columns[coefficient][x] = hc_get_axis_term(context, coefficient, 0, corner.at[0] + x);
    HC_FOR_ROWS(y)
      coefficients.rows[coefficient][y] =
          DIMS == 3 ? hc_get_axis_term(context, coefficient, 1, corner.at[1] + y) : HC_ZERO_TERM;
    coefficients.slice[coefficient] =
        DIMS > 1 ? hc_get_axis_term(context, coefficient, HC_SLAB_AXIS, corner.at[HC_SLAB_AXIS]) : HC_ZERO_TERM;
  }
  return coefficients;
}

HC_INLINE real hc_get_block_coefficient(const hc_BlockCoefficients* coefficients, int coefficient, int x, int y) {
  return hc_add_axis_terms(coefficients->columns[coefficient][x], coefficients->rows[coefficient][y],
                           coefficients->slice[coefficient]);
}

// The terms that are the same in every slice, which the streaming sweep keeps in local memory. Under register pressure,
// the compiler would otherwise recompute them for each cell.
typedef struct {
  real columns[HC_COEFFICIENT_COUNT][HC_CELLS_X][HC_GROUP_X];
  real rows[HC_COEFFICIENT_COUNT][HC_CELLS_Y][HC_GROUP_Y];
} hc_TileCoefficients;

HC_INLINE void hc_store_tile_coefficients(const hc_KernelContext* context, hc_Index corner,
                                          local hc_TileCoefficients* stored) {
  if (!HC_HAS_BOX_STAGE) return;
  const hc_BlockCoefficients own = hc_compute_block_coefficients(context, corner);
  HC_FOR_COEFFICIENTS(coefficient) {
    if (hc_get_item_y() == 0)
      HC_FOR_COLUMNS(x) stored->columns[coefficient][x][hc_get_item_x()] = own.columns[coefficient][x];
    if (hc_get_item_x() == 0)
      HC_FOR_ROWS(y) stored->rows[coefficient][y][hc_get_item_y()] = own.rows[coefficient][y];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// `has_slice_term` is false if the slice of `corner` is known to be outside the stage's boxes on the slab axis.
HC_INLINE hc_BlockCoefficients hc_load_block_coefficients(const hc_KernelContext* context,
                                                          local const hc_TileCoefficients* stored, hc_Index corner,
                                                          bool has_slice_term) {
  hc_BlockCoefficients coefficients = hc_compute_block_coefficients(context, corner);
  HC_FOR_COEFFICIENTS(coefficient) {
    HC_FOR_COLUMNS(x) coefficients.columns[coefficient][x] = stored->columns[coefficient][x][hc_get_item_x()];
    if (DIMS == 3)
      HC_FOR_ROWS(y) coefficients.rows[coefficient][y] = stored->rows[coefficient][y][hc_get_item_y()];
    if (!has_slice_term) coefficients.slice[coefficient] = HC_ZERO_TERM;
  }
  return coefficients;
}
