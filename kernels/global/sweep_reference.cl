// The reference sweep (`plain`), against which the others are tested: one substep per launch, one cell per work-item.

#include "common/sweep_arguments.cl"
#include "common/work_groups.cl"
#include "global/row_loop.cl"

// A work-group is HC_GROUP_X columns of HC_GROUP_Y rows.
kernel __attribute__((reqd_work_group_size(HC_GROUP_X * HC_GROUP_Y, 1, 1))) void hc_sweep(HC_SWEEP_PARAMETERS) {
  HC_DECLARE_CONTEXT;
  const hc_Index size = {{HC_GROUP_X, HC_GROUP_Y, 1}};  // NVIDIA miscompiles this as a compound literal
  const hc_Box tile = hc_get_tile(hc_get_swept_box(&context, begin, end), size, get_group_id(0));
  const hc_Index index = hc_shift_index(hc_shift_index(tile.begin, 0, hc_get_item_x()), 1, hc_get_item_y());
  if (!hc_contains(tile, index)) return;
  hc_advance_view_row(&context, context.time_table, first_stage, hc_get_input_view(&context), hc_make_row(index, 1),
                      hc_get_output_view(&context));
}
