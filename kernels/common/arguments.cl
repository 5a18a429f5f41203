// The arguments that every kernel starts with, and the hc_KernelContext that bundles them.
// A substep is one application of the plugin: a step, or one stage of it. A pass is the substeps of one launch.

#include "common/box.cl"

// The written arrays that a pass loads and stores. The Runge-Kutta stage storage is dead between whole steps.
#define HC_STORED_ARRAY_COUNT (HC_WHOLE_STEPS ? HC_PROGNOSTIC_FIELD_COUNT : HC_WRITTEN_ARRAY_COUNT)

// In an in-place update (InPlaceUpdate on the host), the new values of HC_IN_PLACE_RESULT replace the old ones of
// HC_IN_PLACE_OVERWRITTEN. The host then swaps the two buffers, so the latter array needs no store.
HC_INLINE bool hc_is_written(int array) { return !(HC_IN_PLACE && array == HC_IN_PLACE_OVERWRITTEN); }

// The row of the time table for one substep: t, then the formulas of t, then the source densities.
typedef global const hc_high_precision* hc_TimeRow;

typedef struct {
  hc_Subdomain slab;
  constant hc_high_precision* precise_constants;
  real constants[HC_CONSTANT_COUNT];
  hc_TimeRow time_table;
  global real* boundary_tables;     // see hc_get_boundary_value
  global const long* source_cells;  // sorted flat indices
  global int* faults;
  real dt;
  real dt_over_limit;  // dt as a fraction of the stability limit
  global real* in[HC_ARRAY_COUNT];
  global real* out[HC_WRITTEN_ARRAY_COUNT];
} hc_KernelContext;

#define HC_IN_PARAMETER(array) , global real* restrict in_##array
#define HC_OUT_PARAMETER(array) , global real* restrict out_##array
#define HC_IN_ENTRY(array) in_##array,
#define HC_OUT_ENTRY(array) out_##array,

// Every kernel's first parameters.
#define HC_CONTEXT_PARAMETERS                                                                         \
  const hc_Subdomain slab, constant hc_high_precision *precise_constants, constant real *constants,   \
      global const hc_high_precision *time_table, const long first_row, global real *boundary_tables, \
      global const long *source_cells, global int *fault_bits, const real dt,                         \
      const real dt_over_limit HC_EACH_ARRAY(HC_IN_PARAMETER) HC_EACH_WRITTEN_ARRAY(HC_OUT_PARAMETER)

// Declares `context`. Its private copy of the constants lets the compiler hoist what a plugin derives from them.
#define HC_DECLARE_CONTEXT                                                    \
  hc_KernelContext context = {slab,                                           \
                              precise_constants,                              \
                              {0},                                            \
                              time_table + first_row * slab.timeline_columns, \
                              boundary_tables,                                \
                              source_cells,                                   \
                              fault_bits,                                     \
                              dt,                                             \
                              dt_over_limit,                                  \
                              {HC_EACH_ARRAY(HC_IN_ENTRY)},                   \
                              {HC_EACH_WRITTEN_ARRAY(HC_OUT_ENTRY)}};         \
  HC_UNROLL for (int n = 0; n < HC_CONSTANT_COUNT; ++n) context.constants[n] = constants[n]

HC_INLINE hc_TimeRow hc_get_time_row(const hc_KernelContext* context, int substep) {
  return context->time_table + substep * context->slab.timeline_columns;
}
