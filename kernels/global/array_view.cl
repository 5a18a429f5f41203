// The addresses of the written arrays at one substep: in the grid's buffers, or in scratch memory.

#include "common/arguments.cl"

// A ring buffer of slices: slice i of the slab axis is in slot (i - first) % slices.
typedef struct {
  long first;
  uint slices;  // 0 for none
} hc_Ring;

HC_INLINE long hc_get_ring_slot(hc_Ring ring, long slice) {
  return HC_USES_RING && ring.slices > 0 ? (uint)(slice - ring.first) % ring.slices : slice;
}

typedef struct {
  global real* arrays[HC_WRITTEN_ARRAY_COUNT];
  hc_Layout layout;
  hc_Ring ring;
} hc_ArrayView;

HC_INLINE hc_ArrayView hc_make_view(global real* const* arrays, hc_Layout layout) {
  hc_ArrayView view;
  HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) view.arrays[array] = arrays[array];
  view.layout = layout;
  view.ring.first = view.ring.slices = 0;
  return view;
}

// The arrays are `array_pitch` reals apart in `scratch`.
HC_INLINE hc_ArrayView hc_make_scratch_view(global real* scratch, long array_pitch, hc_Layout layout) {
  global real* arrays[HC_WRITTEN_ARRAY_COUNT];
  HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) arrays[array] = scratch + array * array_pitch;
  return hc_make_view(arrays, layout);
}

HC_INLINE hc_ArrayView hc_get_input_view(const hc_KernelContext* context) {
  return hc_make_view(context->in, context->slab.layout);
}
HC_INLINE hc_ArrayView hc_get_output_view(const hc_KernelContext* context) {
  return hc_make_view(context->out, context->slab.layout);
}

HC_INLINE long hc_get_view_offset(hc_ArrayView view, hc_Index index) {
  return hc_get_offset(view.layout,
                       hc_set_component(index, HC_SLAB_AXIS, hc_get_ring_slot(view.ring, index.at[HC_SLAB_AXIS])));
}

// Fills `offsets` for the cell `first` and the same cell of the next `count` - 1 slices.
HC_INLINE void hc_get_slice_offsets(hc_ArrayView view, hc_Index first, int count, long* offsets) {
  const long start = hc_get_offset(view.layout, hc_set_component(first, HC_SLAB_AXIS, 0));
  long slot = hc_get_ring_slot(view.ring, first.at[HC_SLAB_AXIS]);
  for (int n = 0; n < count; ++n) {
    offsets[n] = start + slot * view.layout.pitch[HC_SLAB_AXIS];
    slot = slot + 1 == view.ring.slices && view.ring.slices > 0 ? 0 : slot + 1;
  }
}
