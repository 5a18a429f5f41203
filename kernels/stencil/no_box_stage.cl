// The box stage of a problem that has none. The compiler removes the code that calls it.

#include "stencil/box_stage.cl"

HC_INLINE long hc_get_stage_box_width(const hc_KernelContext* context, int axis, int side) { return 0; }

HC_INLINE real hc_get_axis_term(const hc_KernelContext* context, int coefficient, int axis, long position) {
  return HC_ZERO_TERM;
}

HC_INLINE int hc_apply_box_stage(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                 const hc_StencilAccessor* accessor, hc_Index index, bool applies_sources,
                                 real coefficient_0, real coefficient_1, real* next) {
  return 0;
}
