// The box stage (StageTable::box_stage): a pointwise stage that follows a step's last stencil stage, on boxes along the
// domain boundary. Most cells lie outside the boxes, so the sweeps test many cells at once with
// hc_intersects_stage_box. They know a stage only by the three functions that are declared here; the host adds the file
// that defines them: boundary/FUNCTION.cl for Stage::function, or stencil/no_box_stage.cl.

#include "stencil/cell.cl"

// A stage has two coefficients that depend on the cell's index. Each is a sum of one term per axis, so that a sweep can
// compute the terms once per row or column.
#define HC_COEFFICIENT_COUNT 2
#define HC_FOR_COEFFICIENTS(coefficient) \
  HC_UNROLL for (int coefficient = 0; coefficient < HC_COEFFICIENT_COUNT; ++coefficient)

// The term of an axis without boxes. Adding -0 changes no bit, so the compiler drops the addition.
#define HC_ZERO_TERM (-(real)0)

// The width in cells of the box at one `side` of `axis`, or 0.
HC_INLINE long hc_get_stage_box_width(const hc_KernelContext* context, int axis, int side);

// The term of `axis` in `coefficient`, for the cells at `position` along that axis.
HC_INLINE real hc_get_axis_term(const hc_KernelContext* context, int coefficient, int axis, long position);

// Updates `next`, the result of stencil stage `stage` at `index`, and returns the cell's fault bits. It must leave
// `next` unchanged before the last stage and outside the boxes, since the sweeps' tests are conservative.
HC_INLINE int hc_apply_box_stage(const hc_KernelContext* context, hc_TimeRow time_row, int stage,
                                 const hc_StencilAccessor* accessor, hc_Index index, bool applies_sources,
                                 real coefficient_0, real coefficient_1, real* next);

// Whether `box` intersects a stage box at a boundary of the first `axis_count` axes.
HC_INLINE bool hc_intersects_stage_box(const hc_KernelContext* context, hc_Box box, int axis_count) {
  bool intersects = false;
  HC_UNROLL for (int axis = 0; axis < DIMS; ++axis) {
    if (axis >= axis_count) break;
    intersects |=
        hc_has_stage_box[2 * axis + HC_LOW] && box.begin.at[axis] < hc_get_stage_box_width(context, axis, HC_LOW);
    intersects |= hc_has_stage_box[2 * axis + HC_HIGH] &&
                  box.end.at[axis] > context->slab.cells.at[axis] - hc_get_stage_box_width(context, axis, HC_HIGH);
  }
  return intersects;
}

// Every sweep adds the axes in this order, so that all give the same bits.
HC_INLINE real hc_add_axis_terms(real along_x, real along_y, real along_z) { return along_x + (along_y + along_z); }

HC_INLINE real hc_get_coefficient(const hc_KernelContext* context, int coefficient, hc_Index index) {
  return hc_add_axis_terms(hc_get_axis_term(context, coefficient, 0, index.at[0]),
                           hc_get_axis_term(context, coefficient, 1, index.at[1]),
                           hc_get_axis_term(context, coefficient, 2, index.at[2]));
}
