// The arguments that all sweep kernels share.

#include "common/arguments.cl"

// Every sweep's first parameters. It advances the slices [begin, end) by `substep_count`, starting at `first_stage`.
#define HC_SWEEP_PARAMETERS \
  HC_CONTEXT_PARAMETERS, const long begin, const long end, const int first_stage, const int substep_count

HC_INLINE hc_Box hc_get_swept_box(const hc_KernelContext* context, long begin, long end) {
  const hc_Box box = {hc_set_component(context->slab.owned.begin, HC_SLAB_AXIS, begin),
                      hc_set_component(context->slab.owned.end, HC_SLAB_AXIS, end)};
  return box;
}

// With compile-time pitches, a sweep addresses neighbouring rows by immediate offsets instead of one pointer each.
HC_INLINE void hc_fix_pitches(hc_Layout* layout) {
#if HC_ROW_PITCH > 0
  layout->pitch[1] = HC_ROW_PITCH;
  layout->pitch[2] = HC_PLANE_PITCH;
#endif
}
