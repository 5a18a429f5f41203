// The sponge layers of `absorbing(N)`, as a box stage: they relax the prognostic fields towards their initial state.
// engine/model/sponge_coefficients.cpp computes the constants.

#include "stencil/box_stage.cl"

HC_INLINE long hc_get_stage_box_width(const hc_KernelContext* context, int axis, int side) {
  return hc_has_stage_box[2 * axis + side] ? (long)(context->constants[HC_SPONGE_DEPTH + 2 * axis + side] + 1) : 0;
}

// The Courant number wave_speed * dt / min(spacing), or dt / max_dt if the plugin has no wave_speed.
HC_INLINE real hc_get_courant_number(hc_Cell* cell) {
  const hc_KernelContext* context = cell->context;
  return HC_HAS_WAVE_SPEED ? hc_call_wave_speed(cell) * (context->dt * context->constants[HC_INVERSE_MIN_SPACING])
                           : context->dt_over_limit;
}

// The coefficients: the damping rate, which is quadratic in the depth within the layer, and its spatial derivative.
enum { HC_RATE, HC_SLOPE };

HC_INLINE real hc_get_axis_term(const hc_KernelContext* context, int coefficient, int axis, long position) {
  real sum = HC_ZERO_TERM;
  HC_UNROLL for (int end = HC_LOW; end <= HC_HIGH; ++end) {
    const int side = 2 * axis + end;
    if (!hc_has_stage_box[side]) continue;
    const long distance = end == HC_LOW ? position : context->slab.cells.at[axis] - 1 - position;
    const real depth = context->constants[HC_SPONGE_DEPTH + side] - (real)(int)hc_min_long(distance, INT_MAX);
    const real rate = depth * depth * context->constants[HC_SPONGE_STRENGTH + side];
    const real slope = depth * context->constants[HC_SPONGE_SLOPE + side];
    sum += depth <= 0 ? 0 : coefficient == HC_RATE ? rate : slope;
  }
  return sum;
}

HC_INLINE int hc_apply_box_stage(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                 const hc_StencilAccessor* accessor, hc_Index index, bool applies_sources, real rate,
                                 real slope, real* next) {
  if (stage < HC_STAGE_COUNT - 1) return 0;
  hc_Cell cell;
  hc_load_cell(&cell, context, time_row, stage, accessor, index, applies_sources);
  const real courant = hc_get_courant_number(&cell);
  const real weight = rate * courant;
  HC_UNROLL for (int field = 0; field < HC_PROGNOSTIC_FIELD_COUNT; ++field) {
    if (hc_is_accumulator[field]) continue;
    const real initial = cell.value[HC_FIRST_SPONGE_TARGET + field];
    real relaxed = next[field];
    // A varying rate s reflects the waves of a second-order equation, unless the term c s' u is added to d2u/dt2.
    if (HC_HAS_WAVE_SPEED && field == HC_HISTORY_FIELD) {
      relaxed = fma(courant * courant * slope, cell.value[field] - initial, relaxed);
    }
    relaxed = fma(weight < 1 ? weight : 1, initial - relaxed, relaxed);
    next[field] = rate > 0 ? relaxed : next[field];
  }
  return rate > 0 ? cell.fault : 0;
}
