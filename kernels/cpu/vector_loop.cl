// The loop over jammed rows of whole, aligned vectors. Each iteration prefetches and shifts registers, which no
// compiler would vectorise, and then runs an inner loop of exactly one vector.

#include "cpu/prefetch.cl"
#include "cpu/ring_accessor.cl"
#include "global/row_update.cl"

#if HC_USE_VECTOR_SHIFT
#define HC_FOR_SHIFTED_ROWS(array, slice) \
  HC_UNROLL for (int array = 0; array < HC_HALO_FIELD_COUNT; ++array) HC_FOR_JAMMED_SLICES(slice, accessor.jam_count)

HC_INLINE hc_vector hc_load_row_vector(const hc_StencilAccessor* accessor, int array, int slice, long column) {
  return *(global const hc_vector*)(accessor->row[array] + accessor->slices[RADIUS + slice] + column);
}

// The vector that starts `i` cells from `current`. It compiles to one shuffle.
HC_INLINE hc_vector hc_shift_vector(hc_vector before, hc_vector current, hc_vector after, int i) {
  hc_vector shifted;
  HC_UNROLL for (int lane = 0; lane < HC_LANES; ++lane) {
    const int from = lane + i;
    shifted[lane] = (from < 0 ? before : from < HC_LANES ? current : after)[from & (HC_LANES - 1)];
  }
  return shifted;
}
#endif

// Computes `results`, one vector of each jammed row from column `first`. With `applies_box_stage`, applies the box
// stage to them instead.
HC_INLINE void hc_advance_vectors(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                  hc_StencilAccessor* accessor, hc_Row row, bool applies_box_stage, long first,
                                  hc_Lanes results[HC_WRITTEN_ARRAY_COUNT][HC_JAM_FACTOR], int* faults) {
  row.applies_stencil = !applies_box_stage;
  row.applies_box_stage = applies_box_stage;
  HC_VECTORISE for (long lane = 0; lane < HC_LANES; ++lane) {
    accessor->lane = lane;
    accessor->column = first + lane;
    HC_FOR_JAMMED_SLICES(slice, accessor->jam_count) {
      accessor->slice = slice;
      hc_Row jammed_row = row;
      jammed_row.first.at[HC_SLAB_AXIS] += slice;
      real next[HC_WRITTEN_ARRAY_COUNT];
      HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) next[array] =
          applies_box_stage ? results[array][slice].cells[lane] : 0;
      faults[lane] |= hc_advance_column(context, time_row, stage, accessor, &jammed_row, next);
      HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) results[array][slice].cells[lane] =
          next[array];
    }
  }
}

// Non-temporal stores are weakly ordered. The atomic increment in hc_dequeue_tile is their fence.
HC_INLINE void hc_store_vectors(const hc_StencilAccessor* accessor, global real* to, const hc_Lanes* results) {
#if HC_NONTEMPORAL_STORES
  if (accessor->is_last) {
    // The empty statements keep the compiler from merging these stores with the ordinary ones.
    __asm__ volatile("");
    HC_FOR_JAMMED_SLICES(slice, accessor->jam_count) {
      __builtin_nontemporal_store(results[slice].vector, (global hc_vector*)(to + accessor->output_offsets[slice]));
    }
    __asm__ volatile("");
    return;
  }
#endif
  HC_FOR_JAMMED_SLICES(slice, accessor->jam_count) {
    *(global hc_vector*)(to + accessor->output_offsets[slice]) = results[slice].vector;
  }
}

HC_INLINE void hc_advance_columns(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                  hc_StencilAccessor accessor, hc_Row row HC_EACH_WRITTEN_ARRAY(HC_OUT_PARAMETER)) {
  global real* const to[HC_WRITTEN_ARRAY_COUNT] = {HC_EACH_WRITTEN_ARRAY(HC_OUT_ENTRY)};
#if HC_IN_PLACE
  accessor.row[HC_IN_PLACE_OVERWRITTEN] = to[HC_IN_PLACE_RESULT];
#endif
#if HC_USE_VECTOR_SHIFT
  hc_ShiftedVectors shifted_vectors;
  accessor.shifted_vectors = &shifted_vectors;
  hc_vector before[HC_HALO_FIELD_COUNT][HC_JAM_FACTOR], current[HC_HALO_FIELD_COUNT][HC_JAM_FACTOR];
  HC_FOR_SHIFTED_ROWS(array, slice) {
    before[array][slice] = hc_load_row_vector(&accessor, array, slice, -HC_LANES);
    current[array][slice] = hc_load_row_vector(&accessor, array, slice, 0);
  }
#endif

  int faults[HC_LANES] = {0};  // a scalar would cost a horizontal reduction in every iteration
  long prefetched = 0;
  HC_NO_UNROLL for (long first = 0; first < row.columns; first += HC_LANES) {
    HC_FOR_JAMMED_SLICES(slice, accessor.jam_count) hc_prefetch_range(context, accessor.prefetched, slice, prefetched);
    prefetched += accessor.prefetched.bytes_per_vector;
#if HC_USE_VECTOR_SHIFT
    HC_FOR_SHIFTED_ROWS(array, slice) {
      const hc_vector after = hc_load_row_vector(&accessor, array, slice, first + HC_LANES);
      HC_UNROLL for (int i = -RADIUS; i <= RADIUS; ++i) {
        shifted_vectors.shifted[array][slice][RADIUS + i].vector =
            hc_shift_vector(before[array][slice], current[array][slice], after, i);
      }
      before[array][slice] = current[array][slice];
      current[array][slice] = after;
    }
#endif
    hc_Lanes results[HC_WRITTEN_ARRAY_COUNT][HC_JAM_FACTOR];
    hc_advance_vectors(context, time_row, stage, &accessor, row, false, first, results, faults);
    const hc_Box cells = hc_make_box(hc_shift_index(row.first, 0, first), HC_LANES, DIMS == 3 ? 1 : accessor.jam_count,
                                     accessor.jam_count);
    if (hc_intersects_stage_box(context, cells, DIMS)) {
      hc_prefetch_box_stage_inputs(&accessor, first);
      hc_advance_vectors(context, time_row, stage, &accessor, row, true, first, results, faults);
    }
    HC_UNROLL for (int array = 0; array < HC_WRITTEN_ARRAY_COUNT; ++array) {
      const bool is_kept = hc_is_written(array) && (array < HC_STORED_ARRAY_COUNT || !accessor.is_last);
      if (is_kept) hc_store_vectors(&accessor, to[array] + first, results[array]);
    }
  }
  int all_faults = 0;
  HC_UNROLL for (int lane = 0; lane < HC_LANES; ++lane) all_faults |= faults[lane];
  hc_report_fault(context, all_faults);
}
