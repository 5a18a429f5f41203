// Sums, minima and maxima over a slab: per lane, then by a tree in local memory, to one result per work-group.

#include "auxiliary/boundary_limit.cl"
#include "auxiliary/row_chunks.cl"
#include "global/row_loop.cl"

// The quantities are those of hc_Quantity, the diagnostics, and those of hc_ChangeKind for each prognostic field.
#define HC_FIRST_CHANGE (HC_FIRST_DIAGNOSTIC + HC_DIAGNOSTIC_COUNT)
#define HC_QUANTITY_COUNT (HC_FIRST_CHANGE + (HC_FIRST_BASELINE >= 0 ? HC_CHANGE_KINDS * HC_PROGNOSTIC_FIELD_COUNT : 0))

// A work-item has this many accumulators per quantity, for consecutive cells.
#define HC_ACCUMULATOR_COUNT (HC_LANES > 1 ? 2 * HC_LANES : 1)
#define HC_TREE_LEAVES (HC_GROUP * HC_ACCUMULATOR_COUNT)

HC_INLINE int hc_get_reduction(int quantity) {
  if (quantity >= HC_FIRST_CHANGE) return HC_MAX;
  if (quantity >= HC_FIRST_DIAGNOSTIC) return hc_diagnostic_reductions[quantity - HC_FIRST_DIAGNOSTIC];
  return quantity == HC_LIMIT ? HC_MIN : HC_MAX;
}

HC_INLINE hc_high_precision hc_get_identity(int reduction) {
  return reduction == HC_SUM ? 0 : reduction == HC_MIN ? INFINITY : -INFINITY;
}

// Unlike fmin and fmax, this propagates NaN, so that the host detects it.
HC_INLINE hc_high_precision hc_combine(int reduction, hc_high_precision a, hc_high_precision b) {
  if (reduction == HC_SUM) return a + b;
  return (reduction == HC_MIN ? b < a : b > a) || b != b ? b : a;
}

// Returns NaN if a prognostic or output value is not finite, else zero. The host tests the sources, since looking them
// up here would cost more than the rest of the reduction.
HC_INLINE real hc_detect_non_finite(hc_Cell* cell) {
  hc_call_output(cell);
  real result = 0;
  HC_UNROLL for (int field = 0; field < HC_PROGNOSTIC_FIELD_COUNT; ++field) result = fma(cell->value[field], 0, result);
  HC_UNROLL for (int output = 0; output < HC_OUTPUT_COUNT; ++output) {
    if (hc_is_derived[output]) result = fma(cell->next[hc_output_variables[output]], 0, result);
  }
  return result;
}

HC_INLINE real hc_get_change(const hc_Cell* cell, int field, int kind) {
  const int first_earlier = kind == HC_STEP_CHANGE ? HC_FIRST_BACKUP : HC_FIRST_BASELINE;
  return fabs(cell->value[field] - (kind == HC_MAGNITUDE ? 0 : cell->value[first_earlier + field]));
}

HC_INLINE real hc_compute_quantity(hc_Cell* cell, int quantity, bool with_limit) {
  if (quantity == HC_LIMIT) return with_limit ? hc_call_max_dt(cell) : INFINITY;
  if (quantity == HC_NON_FINITE) return hc_detect_non_finite(cell);
  const int change = quantity - HC_FIRST_CHANGE;
  if (HC_FIRST_BASELINE >= 0 && change >= 0) {
    return hc_get_change(cell, change / HC_CHANGE_KINDS, change % HC_CHANGE_KINDS);
  }
  return hc_call_diagnostic(cell, quantity - HC_FIRST_DIAGNOSTIC);
}

// Kahan's compensation keeps a long sum within the promised error, even on a device without double.
HC_INLINE void hc_accumulate(int reduction, hc_high_precision value, hc_high_precision* total,
                             hc_high_precision* compensation) {
  if (reduction != HC_SUM) {
    *total = hc_combine(reduction, *total, value);
    return;
  }
  const hc_high_precision term = value - *compensation;
  const hc_high_precision sum = *total + term;
  *compensation = (sum - *total) - term;
  *total = sum;
}

HC_INLINE hc_high_precision hc_reduce_tree(int reduction, local hc_high_precision* tree) {
  for (int width = HC_TREE_LEAVES / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int leaf = get_local_id(0); leaf < width; leaf += HC_GROUP) {
      tree[leaf] = hc_combine(reduction, tree[leaf], tree[leaf + width]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const hc_high_precision root = tree[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return root;
}

HC_INLINE void hc_reduce(const hc_KernelContext* context, int quantity_count, bool with_limit,
                         local hc_high_precision* tree, global hc_high_precision* partials) {
  hc_high_precision totals[HC_QUANTITY_COUNT][HC_ACCUMULATOR_COUNT];
  hc_high_precision compensations[HC_QUANTITY_COUNT][HC_ACCUMULATOR_COUNT];
  HC_UNROLL for (int quantity = 0; quantity < quantity_count; ++quantity) {
    for (int lane = 0; lane < HC_ACCUMULATOR_COUNT; ++lane) {
      totals[quantity][lane] = hc_get_identity(hc_get_reduction(quantity));
      compensations[quantity][lane] = 0;
    }
  }

  int faults = 0;
  HC_FOR_CHUNKS(chunk_index, context->slab.owned) {
    const hc_Chunk chunk = hc_get_chunk(context->slab.owned, chunk_index);
    hc_StencilAccessor accessor = hc_make_accessor(context, hc_get_input_view(context), chunk.first);
    HC_PRAGMA(unroll HC_READS_IN_FLIGHT)
    for (int first = get_local_id(0) * HC_ACCUMULATOR_COUNT; first < chunk.cells; first += HC_TREE_LEAVES) {
      HC_VECTORISE for (int lane = 0; lane < HC_ACCUMULATOR_COUNT; ++lane) {
        accessor.column = (long)first + lane;
        const bool is_valid = HC_ACCUMULATOR_COUNT == 1 || first + lane < chunk.cells;
        hc_Cell cell;
        hc_load_cell(&cell, context, context->time_table, 0, &accessor, hc_shift_index(chunk.first, 0, accessor.column),
                     HC_MEASURES_SOURCES);
        HC_UNROLL for (int quantity = 0; quantity < quantity_count; ++quantity) {
          const int reduction = hc_get_reduction(quantity);
          const hc_high_precision value = hc_compute_quantity(&cell, quantity, with_limit);
          hc_accumulate(reduction, is_valid ? value : hc_get_identity(reduction), &totals[quantity][lane],
                        &compensations[quantity][lane]);
        }
        faults |= is_valid ? cell.fault : 0;
      }
    }
  }
  hc_report_fault(context, faults);
  if (with_limit) totals[HC_LIMIT][0] = hc_combine(HC_MIN, totals[HC_LIMIT][0], hc_get_boundary_limit(context));

  HC_UNROLL for (int quantity = 0; quantity < quantity_count; ++quantity) {
    for (int lane = 0; lane < HC_ACCUMULATOR_COUNT; ++lane) {
      tree[get_local_id(0) * HC_ACCUMULATOR_COUNT + lane] = totals[quantity][lane] - compensations[quantity][lane];
    }
    const hc_high_precision result = hc_reduce_tree(hc_get_reduction(quantity), tree);
    if (get_local_id(0) == 0) partials[quantity * get_num_groups(0) + get_group_id(0)] = result;
  }
}

// A limit that cannot change is measured once, by hc_reduce_limit.
kernel __attribute__((reqd_work_group_size(HC_GROUP, 1, 1))) void hc_reduce_all(HC_CONTEXT_PARAMETERS,
                                                                                global hc_high_precision* partials) {
  HC_DECLARE_CONTEXT;
  local hc_high_precision tree[HC_TREE_LEAVES];
  hc_reduce(&context, HC_QUANTITY_COUNT, HC_LIMIT_VARIES, tree, partials);
}

kernel __attribute__((reqd_work_group_size(HC_GROUP, 1, 1))) void hc_reduce_limit(HC_CONTEXT_PARAMETERS,
                                                                                  global hc_high_precision* partials) {
  HC_DECLARE_CONTEXT;
  local hc_high_precision tree[HC_TREE_LEAVES];
  hc_reduce(&context, HC_FIRST_DIAGNOSTIC, true, tree, partials);
}
