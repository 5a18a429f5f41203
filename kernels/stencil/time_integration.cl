// One substep of one cell: the plugin's update or a Runge-Kutta stage, and the point sources.

#include "stencil/cell.cl"

#define HC_STEP_START(field) (HC_PROGNOSTIC_FIELD_COUNT + (field))
#define HC_RATE_SUM(field) (2 * HC_PROGNOSTIC_FIELD_COUNT + (field))
// The number of stages for which the plugin's code may differ.
#define HC_DISTINCT_STAGES (HC_METHOD == HC_UPDATE ? HC_STAGE_COUNT : 1)

// The source density of `field`, or 0 if the plugin reads it with source() and applies it itself.
HC_INLINE real hc_get_added_source(const hc_Cell* cell, int field) {
  return hc_adds_source[field] ? hc_get_source(cell, field) : 0;
}

#if HC_METHOD == HC_UPDATE

HC_INLINE void hc_apply_plugin(hc_Cell* cell) {
  hc_call_update(cell);
  if (HC_HISTORY_STORE >= 0) cell->next[HC_HISTORY_STORE] = cell->value[HC_HISTORY_FIELD];
  if (cell->stage < HC_STAGE_COUNT - 1) return;
  HC_UNROLL for (int field = 0; field < HC_PROGNOSTIC_FIELD_COUNT; ++field) {
    const real density = hc_get_added_source(cell, field);
    if (density == 0) continue;
    cell->next[field] += cell->context->dt * density;
    // Shift the previous time substep too, or a leapfrog scheme would interpret the increment as a velocity.
    if (field == HC_HISTORY_FIELD) cell->next[HC_HISTORY_STORE] += cell->context->dt * density;
  }
}

#else

// Returns `field` after the cell's stage, from its `value` and time derivative `slope`. Updates the stage storage.
HC_INLINE real hc_integrate(hc_Cell* cell, int field, real value, real slope) {
  const real dt = cell->context->dt;
#if HC_METHOD == HC_FORWARD_EULER
  return fma(dt, slope, value);
#else
  const int stage = cell->stage;
  const real start_value = stage == 0 ? value : cell->value[HC_STEP_START(field)];
  cell->next[HC_STEP_START(field)] = start_value;
#if HC_METHOD == HC_RK4
  const real rate_sum = cell->value[HC_RATE_SUM(field)];
  cell->next[HC_RATE_SUM(field)] = stage == 0 ? slope : fma((real)2, slope, rate_sum);
  return stage == 3 ? fma(dt / 6, rate_sum + slope, start_value) : fma(stage == 2 ? dt : dt / 2, slope, start_value);
#else
  // The Shu-Osher convex combinations, written as increments so that rounded weights cannot make a conserved sum drift.
  const real stepped = fma(dt, slope, value);
  const real weight = HC_METHOD == HC_SSPRK2 ? (real)1 / 2 : stage == 1 ? (real)1 / 4 : (real)2 / 3;
  return stage == 0 ? stepped : fma(weight, stepped - start_value, start_value);
#endif
#endif
}

HC_INLINE void hc_apply_plugin(hc_Cell* cell) {
  hc_call_rate(cell);
  hc_call_to_conserved(cell);
  HC_UNROLL for (int field = 0; field < HC_PROGNOSTIC_FIELD_COUNT; ++field) {
    if (!hc_is_integrated[field]) continue;
    const real density = hc_get_added_source(cell, field);
    const real slope = density == 0 ? cell->ddt[field] : cell->ddt[field] + density;
    cell->next[field] = hc_integrate(cell, field, cell->next[field], slope);
    cell->value[field] = cell->next[field];
  }
  hc_call_from_conserved(cell);
}

#endif

// Runs the plugin's finish_step on the new values, with t and the parameters of the next row of the time table.
HC_INLINE void hc_finish_step(hc_Cell* cell) {
  if (!HC_HAS_FINISH_STEP) return;
  cell->time_row += cell->context->slab.timeline_columns;
  HC_UNROLL for (int field = 0; field < HC_PROGNOSTIC_FIELD_COUNT; ++field) cell->value[field] = cell->next[field];
  HC_UNROLL for (int parameter = HC_ARRAY_COUNT; parameter < HC_FIRST_OUTPUT; ++parameter) {
    cell->value[parameter] =
        hc_evaluate_formula(cell->context, cell->time_row, parameter - HC_ARRAY_COUNT, cell->location);
  }
  hc_call_finish_step(cell);
}

// Uses twice the host's tolerance, so that a dt that the host accepts still passes after rounding to `real`.
HC_INLINE void hc_check_limit(hc_Cell* cell) {
  const real tolerance = HC_DOUBLE ? 2 * HC_DOUBLE_LIMIT_TOLERANCE : 2 * HC_FLOAT_LIMIT_TOLERANCE;
  const bool stable = cell->context->dt * (1 - tolerance) <= hc_call_max_dt(cell);
  cell->fault |= stable ? 0 : HC_LIMIT_FAULT;
}

// Stores the new values of the written arrays in `next`, and returns the cell's fault bits.
HC_INLINE int hc_advance_cell(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                              const hc_StencilAccessor* accessor, hc_Index index, bool applies_sources, real* next) {
  hc_Cell cell;
  hc_load_cell(&cell, context, time_row, stage, accessor, index, applies_sources);
#if HC_CHECKS_LIMIT_EACH_STEP
  if (stage == 0) hc_check_limit(&cell);
#endif
  hc_apply_plugin(&cell);
  if (stage == HC_STAGE_COUNT - 1) hc_finish_step(&cell);
  HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) next[array] = cell.next[array];
  return cell.fault;
}
