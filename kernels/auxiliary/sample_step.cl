// Computes the increments of one step at selected cells of a float run, without changing the state. The host compares a
// float build, whose accessor is global/accessor.cl, with a double build, whose accessor is
// auxiliary/float_accessor.cl.

#include "stencil/time_integration.cl"

HC_INLINE hc_StencilAccessor hc_make_sample_accessor(const hc_KernelContext* context, hc_Index index,
                                                     real field_scale) {
#if HC_DOUBLE
  const hc_StencilAccessor accessor = {context, hc_get_offset(context->slab.layout, index), field_scale};
  return accessor;
#else
  return hc_make_accessor(context, hc_get_input_view(context), index);
#endif
}

// Every stage of `update` starts from the current state. Of a Runge-Kutta method, only the first stage runs.
HC_INLINE void hc_sample_cell(const hc_KernelContext* context, hc_Index index, real field_scale, global real* sample) {
  const hc_StencilAccessor accessor = hc_make_sample_accessor(context, index, field_scale);
  real increments[HC_PROGNOSTIC_FIELD_COUNT] = {0};
  HC_UNROLL for (int stage = 0; stage < HC_DISTINCT_STAGES; ++stage) {
    hc_Cell cell;
    hc_load_cell(&cell, context, context->time_table, stage, &accessor, index, true);
    real values[HC_FIRST_OUTPUT];
    HC_UNROLL for (int variable = 0; variable < HC_FIRST_OUTPUT; ++variable) {
      sample[variable] = values[variable] = cell.value[variable];
    }
    hc_apply_plugin(&cell);
    if (stage == HC_DISTINCT_STAGES - 1) hc_finish_step(&cell);
    HC_UNROLL for (int field = 0; field < HC_PROGNOSTIC_FIELD_COUNT; ++field) increments[field] +=
        cell.next[field] - values[field];
  }
  HC_UNROLL for (int field = 0; field < HC_PROGNOSTIC_FIELD_COUNT; ++field) sample[HC_FIRST_OUTPUT + field] =
      increments[field];
}

// `cells` are `cell_count` flat indices. `field_scale` multiplies the prognostic fields in the double build.
kernel void hc_sample_step(HC_CONTEXT_PARAMETERS, global const long* cells, const long cell_count,
                           const real field_scale, global real* samples) {
  HC_DECLARE_CONTEXT;
  const hc_Box grid = {{{0, 0, 0}}, slab.cells};
  for (long n = get_global_id(0); n < cell_count; n += get_global_size(0)) {
    hc_sample_cell(&context, hc_unflatten(grid, cells[n]), field_scale,
                   samples + n * (HC_FIRST_OUTPUT + HC_PROGNOSTIC_FIELD_COUNT));
  }
}
