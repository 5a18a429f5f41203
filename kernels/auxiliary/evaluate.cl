// Computes one value per cell outside the time loop: an initial formula, or what a hook assigns to a variable.

#include "auxiliary/row_chunks.cl"
#include "global/accessor.cl"
#include "stencil/time_integration.cl"

// A chain of selections keeps the cell in registers, where an index known only at run time would not.
HC_INLINE real hc_select_next(const hc_Cell* cell, int requested) {
  real value = 0;
  HC_UNROLL for (int variable = 0; variable < HC_VARIABLE_COUNT; ++variable) {
    if (variable == requested) value = cell->next[variable];
  }
  return value;
}

// Runs every stage for its fault bits only. If all offsets are constants within RADIUS, this compiles to nothing.
HC_INLINE void hc_check_stencil_bounds(const hc_KernelContext* context, const hc_StencilAccessor* accessor,
                                       hc_Index index) {
  HC_UNROLL for (int stage = 0; stage < HC_DISTINCT_STAGES; ++stage) {
    hc_Cell cell;
    hc_load_cell(&cell, context, context->time_table, stage, accessor, index, true);
    hc_call_wave_speed(&cell);
    hc_apply_plugin(&cell);
    hc_report_fault(context, cell.fault);
  }
}

HC_INLINE real hc_evaluate_cell(const hc_KernelContext* context, int mode, int source_index, hc_Index index) {
  if (mode == HC_EVALUATE_FORMULA) {
    const real value =
        hc_evaluate_formula(context, context->time_table, source_index, hc_get_cell_centre(context, index));
    hc_report_fault(context, value - value == 0 ? 0 : HC_NON_FINITE_FAULT);
    return value;
  }
  const hc_StencilAccessor accessor = hc_make_accessor(context, hc_get_input_view(context), index);
  if (mode == HC_EVALUATE_REACH) {
    hc_check_stencil_bounds(context, &accessor, index);
    return 0;
  }
  hc_Cell cell;
  hc_load_cell(&cell, context, context->time_table, 0, &accessor, index, true);
  if (mode == HC_EVALUATE_START) {
    hc_call_start(&cell);
  } else {
    hc_call_output(&cell);
  }
  hc_report_fault(context, cell.fault);
  return hc_select_next(&cell, source_index);
}

// `source_index` is a formula for HC_EVALUATE_FORMULA, else a variable. `result` has the layout of the slab's arrays.
kernel __attribute__((reqd_work_group_size(HC_GROUP, 1, 1))) void hc_evaluate(HC_CONTEXT_PARAMETERS, const int mode,
                                                                              const int source_index,
                                                                              global real* result) {
  HC_DECLARE_CONTEXT;
  HC_FOR_CHUNKS(chunk_index, slab.owned) {
    const hc_Chunk chunk = hc_get_chunk(slab.owned, chunk_index);
    for (int column = get_local_id(0); column < chunk.cells; column += HC_GROUP) {
      const hc_Index index = hc_shift_index(chunk.first, 0, column);
      result[hc_get_offset(slab.layout, index)] = hc_evaluate_cell(&context, mode, source_index, index);
    }
  }
}
