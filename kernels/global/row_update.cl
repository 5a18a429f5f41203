// Advances a row of cells in global memory. Include an accessor before this file. global/row_loop.cl and
// cpu/vector_loop.cl are the two definitions of the loop, hc_advance_columns.

#include "global/array_view.cl"
#include "stencil/box_stage.cl"
#include "stencil/time_integration.cl"

// Only Clang has this pragma. Its `assume_safety` would also cover a plugin's private arrays and corrupt them, so
// `restrict` tells the compiler instead that the stores do not alias the loads.
#if HC_LANES > 1
#define HC_VECTORISE HC_PRAGMA(clang loop vectorize_width(HC_LANES) interleave_count(HC_INTERLEAVE) unroll(disable))
#else
#define HC_VECTORISE
#endif

typedef struct {
  hc_Index first;  // the cell in column 0
  long columns;
  long column_step;  // work-items that share a row take every column_step-th column
  long lane_length;  // cpu/sweep_1d.cl's interleaving, or 0
  int valid_begin;   // cells outside this range of x, counted from `first`, are invalid; their faults are ignored
  int valid_end;
  bool applies_sources;
  bool applies_stencil, applies_box_stage;  // the two parts of a substep
} hc_Row;

HC_INLINE hc_Row hc_make_row(hc_Index first, long columns) {
  const hc_Row row = {first, columns, 1, 0, 0, INT_MAX, false, true, true};
  return row;
}

// Advances the cell in `accessor->column`. Returns its fault bits, or 0 outside the valid range of `row`.
HC_INLINE int hc_advance_column(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                const hc_StencilAccessor* accessor, const hc_Row* row, real* next) {
  const long column = accessor->column;
  const long x = row->lane_length == 0 ? column : column % HC_LANES * row->lane_length + column / HC_LANES;
  const hc_Index index = hc_shift_index(row->first, 0, x);
  int fault = 0;
  if (row->applies_stencil) {
    fault |= hc_advance_cell(context, time_row, stage, accessor, index, row->applies_sources, next);
  }
  if (row->applies_box_stage) {
    fault |= hc_apply_box_stage(context, time_row, stage, accessor, index, row->applies_sources,
                                hc_get_coefficient(context, 0, index), hc_get_coefficient(context, 1, index), next);
  }
  return (int)x >= row->valid_begin && (int)x < row->valid_end ? fault : 0;
}

HC_INLINE void hc_advance_columns(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                  hc_StencilAccessor accessor, hc_Row row HC_EACH_WRITTEN_ARRAY(HC_OUT_PARAMETER));

#define HC_ROW_ARGUMENT(array) , to.arrays[array] + offset

// Writes the row's new values at `offset` in the arrays of `to`.
HC_INLINE void hc_advance_row(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                              hc_StencilAccessor accessor, hc_Row row, hc_ArrayView to, long offset) {
  if (HC_METHOD != HC_UPDATE) {
    hc_advance_columns(context, time_row, stage, accessor, row HC_EACH_WRITTEN_ARRAY(HC_ROW_ARGUMENT));
    return;
  }
  // A loop per stage, or every lane would compute all of the plugin's stages and keep one.
  HC_UNROLL for (int fixed_stage = 0; fixed_stage < HC_STAGE_COUNT; ++fixed_stage) {
    if (HC_STAGE_COUNT == 1 || fixed_stage == stage) {
      hc_advance_columns(context, time_row, fixed_stage, accessor, row HC_EACH_WRITTEN_ARRAY(HC_ROW_ARGUMENT));
    }
  }
}
