// The stencil accessor of cpu/sweep_stream.cl, whose slices are in a ring buffer. The same row of up to HC_JAM_FACTOR
// slices is computed in one loop (unroll-and-jam), so that these rows share their loads.

#include "common/arguments.cl"

#define HC_FOR_JAMMED_SLICES(slice, jam_count) \
  HC_UNROLL for (int slice = 0; slice < HC_JAM_FACTOR; ++slice) if (slice < (jam_count))

typedef union {
  hc_vector vector;
  real cells[HC_LANES];
} hc_Lanes;

#if HC_USE_VECTOR_SHIFT
// One vector of each jammed row of each halo field, at each offset along x. Shifting two registers is faster than an
// unaligned load across two cache lines.
typedef struct {
  hc_Lanes shifted[HC_HALO_FIELD_COUNT][HC_JAM_FACTOR][2 * RADIUS + 1];
} hc_ShiftedVectors;
#endif

// The cells of the grid that the loop over one row prefetches.
typedef struct {
  long offset;
  long bytes_per_vector;
  long lag;  // the slices by which the output trails
} hc_PrefetchRange;

typedef struct {
  global const real* row[HC_ARRAY_COUNT];
  long slices[HC_JAM_FACTOR + 2 * RADIUS];  // of the written arrays, from `row`
  long written_row_pitch;
  long read_only_pitch[3];
  int jam_count;                       // the slices that are computed together
  long output_offsets[HC_JAM_FACTOR];  // of each jammed row, relative to the first
  bool is_last;                        // whether this substep goes to the grid, which keeps only the stored arrays
  hc_PrefetchRange prefetched;
#if HC_USE_VECTOR_SHIFT
  const hc_ShiftedVectors* shifted_vectors;
#endif
  int slice;
  long column;
  long lane;
} hc_StencilAccessor;

HC_INLINE real hc_read_array(const hc_StencilAccessor* accessor, int array, int i, int j, int k) {
  const int slice = accessor->slice + (DIMS == 3 ? k : j);
  const int y = DIMS == 3 ? j : 0;
#if HC_USE_VECTOR_SHIFT
  if (array < HC_HALO_FIELD_COUNT && y == 0 && slice >= 0 && slice < accessor->jam_count) {
    return accessor->shifted_vectors->shifted[array][slice][RADIUS + i].cells[accessor->lane];
  }
#endif
  const long start = array < HC_WRITTEN_ARRAY_COUNT
                         ? accessor->slices[RADIUS + slice] + y * accessor->written_row_pitch
                         : slice * accessor->read_only_pitch[HC_SLAB_AXIS] + y * accessor->read_only_pitch[1];
  return (accessor->row[array] + (start + i))[accessor->column];
}

// An accessor for the rows that start at `index`, when they are read from and written to the grid's buffers.
HC_INLINE hc_StencilAccessor hc_make_grid_accessor(const hc_KernelContext* context, hc_Index index) {
  const hc_Layout layout = context->slab.layout;
  hc_StencilAccessor accessor;
  HC_UNROLL for (int array = 0; array < HC_ARRAY_COUNT; ++array) {
    accessor.row[array] = context->in[array] + hc_get_offset(layout, index);
  }
  HC_UNROLL for (int n = 0; n < HC_JAM_FACTOR + 2 * RADIUS; ++n) {
    accessor.slices[n] = (n - RADIUS) * layout.pitch[HC_SLAB_AXIS];
  }
  HC_UNROLL for (int n = 0; n < HC_JAM_FACTOR; ++n) accessor.output_offsets[n] = n * layout.pitch[HC_SLAB_AXIS];
  HC_UNROLL for (int axis = 0; axis < 3; ++axis) accessor.read_only_pitch[axis] = layout.pitch[axis];
  accessor.written_row_pitch = layout.pitch[1];
  return accessor;
}
