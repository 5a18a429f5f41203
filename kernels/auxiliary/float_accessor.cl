// The stencil accessor for a program that computes in double on arrays of floats.

#include "common/arguments.cl"

typedef struct {
  const hc_KernelContext* context;
  long offset;       // of the cell in the arrays
  real field_scale;  // multiplies the prognostic fields
} hc_StencilAccessor;

HC_INLINE real hc_read_array(const hc_StencilAccessor* accessor, int array, int i, int j, int k) {
  const long* pitch = accessor->context->slab.layout.pitch;
  const real value =
      ((global const float*)accessor->context->in[array])[accessor->offset + i + j * pitch[1] + k * pitch[2]];
  return array < HC_PROGNOSTIC_FIELD_COUNT ? value * accessor->field_scale : value;
}
