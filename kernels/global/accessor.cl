// The stencil accessor for arrays in global memory.

#include "global/array_view.cl"

typedef struct {
  global const real* row[HC_ARRAY_COUNT];
  long written_pitch[3];  // differs from read_only_pitch if the written arrays are in scratch memory
  long read_only_pitch[3];
  long column;
} hc_StencilAccessor;

HC_INLINE real hc_read_array(const hc_StencilAccessor* accessor, int array, int i, int j, int k) {
  const long* pitch = array < HC_WRITTEN_ARRAY_COUNT ? accessor->written_pitch : accessor->read_only_pitch;
  return (accessor->row[array] + (i * pitch[0] + j * pitch[1] + k * pitch[2]))[accessor->column];
}

HC_INLINE hc_StencilAccessor hc_make_accessor(const hc_KernelContext* context, hc_ArrayView view, hc_Index index) {
  hc_StencilAccessor accessor;
  HC_UNROLL for (int array = 0; array < HC_ARRAY_COUNT; ++array) {
    accessor.row[array] = array < HC_WRITTEN_ARRAY_COUNT
                              ? view.arrays[array] + hc_get_offset(view.layout, index)
                              : context->in[array] + hc_get_offset(context->slab.layout, index);
  }
  HC_UNROLL for (int axis = 0; axis < 3; ++axis) {
    accessor.written_pitch[axis] = axis == 0 ? 1 : view.layout.pitch[axis];
    accessor.read_only_pitch[axis] = axis == 0 ? 1 : context->slab.layout.pitch[axis];
  }
  accessor.column = 0;
  return accessor;
}
