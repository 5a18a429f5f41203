// The scalar loop over a row, which CPU compilers vectorise.

#include "global/accessor.cl"
#include "global/row_update.cl"

HC_INLINE void hc_advance_columns(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                  hc_StencilAccessor accessor, hc_Row row HC_EACH_WRITTEN_ARRAY(HC_OUT_PARAMETER)) {
  global real* const to[HC_WRITTEN_ARRAY_COUNT] = {HC_EACH_WRITTEN_ARRAY(HC_OUT_ENTRY)};
  int faults = 0;
  HC_VECTORISE for (long column = 0; column < row.columns; column += row.column_step) {
    accessor.column = column;
    real next[HC_WRITTEN_ARRAY_COUNT];
    faults |= hc_advance_column(context, time_row, stage, &accessor, &row, next);
    HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) to[array][column] = next[array];
  }
  hc_report_fault(context, faults);
}

// Reads `row` in the view `from` and writes its new values to the same cells of `to`.
HC_INLINE void hc_advance_view_row(const hc_KernelContext* context, hc_TimeRow time_row, int stage, hc_ArrayView from,
                                   hc_Row row, hc_ArrayView to) {
  hc_advance_row(context, time_row, stage, hc_make_accessor(context, from, row.first), row, to,
                 hc_get_offset(to.layout, row.first));
}
