// The stencil accessor of the GPU sweeps. A work-item owns a block of HC_CELLS_X by HC_CELLS_Y cells of a slice, and
// holds it and its halo in registers for a queue of 2 RADIUS + 1 slices. Every index is a constant once the loops are
// unrolled, so the compiler keeps only the entries that the plugin reads.

#include "common/arguments.cl"
#include "gpu/nvidia_ptx.cl"

#define HC_HALO_X (HC_HAS_REGISTER_HALO_X ? RADIUS : 0)
#define HC_HALO_Y (DIMS == 3 && HC_HAS_REGISTER_HALO ? RADIUS : 0)
#define HC_HALO_SLICES (DIMS > 1 ? RADIUS : 0)
#define HC_NEWEST_SLICE (2 * HC_HALO_SLICES)

#define HC_FOR_ROWS(y) HC_UNROLL for (int y = 0; y < HC_CELLS_Y; ++y)
#define HC_FOR_COLUMNS(x) HC_UNROLL for (int x = 0; x < HC_CELLS_X; ++x)
#define HC_FOR_VECTORS(x) HC_UNROLL for (int x = 0; x < HC_CELLS_X; x += HC_VECTOR_WIDTH)

// The widest load or store.
typedef union {
  hc_packed_reals packed;
  real cells[HC_VECTOR_WIDTH];
} hc_Vector;

typedef struct {
  real cells[HC_WRITTEN_ARRAY_COUNT][HC_CELLS_Y][HC_CELLS_X];
} hc_Block;

typedef struct {
  real cells[HC_REGISTER_ARRAY_COUNT][HC_NEWEST_SLICE + 1][HC_CELLS_Y + 2 * HC_HALO_Y][HC_CELLS_X + 2 * HC_HALO_X];
} hc_Registers;

typedef struct {
  const hc_KernelContext* context;
  const hc_Registers* registers;
  long offset;  // of the block in the grid's arrays, for the values not in registers
  int x, y;     // the cell within the block
} hc_StencilAccessor;

HC_INLINE hc_Vector hc_load_vector(global const real* first) {
  hc_Vector vector;
  vector.packed = *(global const hc_packed_reals*)first;
  return vector;
}

HC_INLINE hc_packed_reals hc_pack_vector(const real* cells) {
  hc_Vector vector;
  HC_UNROLL for (int n = 0; n < HC_VECTOR_WIDTH; ++n) vector.cells[n] = cells[n];
  return vector.packed;
}

HC_INLINE void hc_unpack_vector(hc_packed_reals packed, real* cells) {
  hc_Vector vector;
  vector.packed = packed;
  HC_UNROLL for (int n = 0; n < HC_VECTOR_WIDTH; ++n) cells[n] = vector.cells[n];
}

HC_INLINE real hc_read_array(const hc_StencilAccessor* accessor, int array, int i, int j, int k) {
  const int x = accessor->x + i;
  const int y = DIMS == 3 ? accessor->y + j : 0;
  const int slice = DIMS == 3 ? k : j;
  const bool in_block = x >= -HC_HALO_X && x < HC_CELLS_X + HC_HALO_X && y >= 0 && y < HC_CELLS_Y;
  if (array < HC_REGISTER_ARRAY_COUNT && (HC_HAS_REGISTER_HALO || in_block)) {
    return accessor->registers->cells[array][HC_HALO_SLICES + slice][HC_HALO_Y + y][HC_HALO_X + x];
  }
  // The compiler merges the reads of one vector into one load.
  const hc_KernelContext* context = accessor->context;
  global const real* row =
      (HC_IN_PLACE && array == HC_IN_PLACE_OVERWRITTEN ? context->out[HC_IN_PLACE_RESULT] : context->in[array]) +
      accessor->offset + y * context->slab.layout.pitch[1] + slice * context->slab.layout.pitch[HC_SLAB_AXIS];
  return hc_load_vector(row + (x & -HC_VECTOR_WIDTH)).cells[x & (HC_VECTOR_WIDTH - 1)];
}

HC_INLINE void hc_load_block(const hc_KernelContext* context, int array_count, long offset, hc_Block* block) {
  HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) {
    HC_FOR_ROWS(y)
      HC_FOR_VECTORS(x) {
        global const real* first = context->in[array] + offset + y * context->slab.layout.pitch[1] + x;
        hc_unpack_vector(array < array_count ? hc_load_vector(first).packed : 0, &block->cells[array][y][x]);
      }
  }
}

HC_INLINE void hc_store_vector(const hc_KernelContext* context, long offset, const hc_Block* block, int x, int y) {
  HC_UNROLL for (int array = 0; array < HC_STORED_ARRAY_COUNT; ++array) {
    global real* first = context->out[array] + offset + y * context->slab.layout.pitch[1] + x;
    if (hc_is_written(array)) *(global hc_packed_reals*)first = hc_pack_vector(&block->cells[array][y][x]);
  }
}

// A box stencil needs the halo of every queued slice. A star needs only the middle one's, which is exchanged each time.
#define HC_CORNER_X (HC_BOX_STENCIL && HC_HAS_REGISTER_HALO ? RADIUS : 0)
#define HC_CORNER_Y (HC_BOX_STENCIL && HC_HAS_REGISTER_HALO ? HC_HALO_Y : 0)
#define HC_FOR_QUEUED_CELLS(x, y)                                                                \
  HC_UNROLL for (int y = HC_HALO_Y - HC_CORNER_Y; y < HC_HALO_Y + HC_CELLS_Y + HC_CORNER_Y; ++y) \
      HC_UNROLL for (int x = HC_HALO_X - HC_CORNER_X; x < HC_HALO_X + HC_CELLS_X + HC_CORNER_X; ++x)
#define HC_FOR_QUEUED_ARRAYS(array) \
  HC_UNROLL for (int array = 0; array < HC_REGISTER_ARRAY_COUNT && array < HC_WRITTEN_ARRAY_COUNT; ++array)

HC_INLINE void hc_clear_registers(hc_Registers* registers) {
  HC_FOR_QUEUED_ARRAYS(array) {
    HC_UNROLL for (int slice = 0; slice <= HC_NEWEST_SLICE; ++slice) {
      HC_FOR_QUEUED_CELLS(x, y) registers->cells[array][slice][y][x] = 0;
    }
  }
}

// Drops the oldest slice.
HC_INLINE void hc_shift_registers(hc_Registers* registers) {
  HC_FOR_QUEUED_ARRAYS(array) {
    HC_UNROLL for (int slice = 0; slice < HC_NEWEST_SLICE; ++slice) {
      HC_FOR_QUEUED_CELLS(x, y) registers->cells[array][slice][y][x] = registers->cells[array][slice + 1][y][x];
    }
  }
}

HC_INLINE void hc_insert_slice(hc_Registers* registers, int slice, const hc_Block* block) {
  HC_FOR_QUEUED_ARRAYS(array)
    HC_FOR_ROWS(y)
      HC_FOR_COLUMNS(x) {
        registers->cells[array][slice][HC_HALO_Y + y][HC_HALO_X + x] = block->cells[array][y][x];
      }
}

// Prefetches the block of `array` at `offset` into the cache.
HC_INLINE void hc_prefetch_block(const hc_KernelContext* context, int array, long offset) {
  HC_FOR_ROWS(y) {
    global const real* first = context->in[array] + offset + y * context->slab.layout.pitch[1];
#if HC_HAS_INLINE_PTX
    hc_prefetch_to_l2(first);
#else
    prefetch(first, HC_CELLS_X);
#endif
  }
}
