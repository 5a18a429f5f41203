#include "engine/runtime/ghost_fill.hpp"

#include "engine/abi.hpp"

namespace halocline {

GhostFill::GhostFill(const DeviceContext& device_context, const cl::Program& program)
    : device_context_(&device_context),
      program_(program),
      kernel_(program, "hc_fill_ghost_region"),
      group_size_(device_context.device.kind == DeviceKind::cpu ? 16
                                                                : get_auxiliary_group_size(device_context.device)) {}

void GhostFill::tabulate_boundaries(const FieldStorage& storage) {
  for (const FormulaTable::Face& face : device_context_->model.formulas.faces) {
    cl::Kernel kernel(program_, "hc_tabulate_boundary");
    device_context_->launch(kernel, storage, {divide_up(face.ghosts.volume(), group_size_), group_size_},
                            cl_int{face.formula}, cl_int{face.axis}, cl_int{face.side}, cl_int{face.is_at_ghost},
                            to_abi(face.ghosts));
  }
}

void GhostFill::fill(const FieldStorage& storage, Range arrays, GhostSelection selection, Index time_row) {
  const Problem& problem = device_context_->model.problem;
  const ArrayLayout& layout = storage.layout;
  if (arrays.empty() || problem.radius == 0) return;
  const Index lines_per_item = device_context_->device.kind == DeviceKind::cpu ? 256 : 1;
  // Fills both ends of each line of `box` along `axis`.
  const auto fill_lines = [&](int axis, const Box& box) {
    // A GPU coalesces the accesses to the end of a row only if several work-items share the line.
    const Box lines = box.replace_range(axis, {0, problem.periodic[axis] && lines_per_item == 1 ? layout.halo : 1});
    if (lines.empty()) return;
    const Index item_count = divide_up(lines.extent(0), lines_per_item) * lines.extent(1) * lines.extent(2);
    device_context_->launch(kernel_, storage, {divide_up(item_count, group_size_), group_size_, time_row}, cl_int{axis},
                            to_abi(lines), lines_per_item, static_cast<cl_int>(arrays.begin),
                            static_cast<cl_int>(arrays.end));
  };

  // Each axis also covers the ghost cells of the earlier axes, which fills the corners.
  const Range slices = layout.get_slices_with_halos();
  Box filled = layout.owned.replace_range(layout.axis, slices);
  for (int axis = 0; axis <= layout.axis; ++axis) {
    const bool has_domain_boundary = axis < layout.axis || !layout.has_neighbour[0] || !layout.has_neighbour[1];
    if (!has_domain_boundary || (!problem.periodic[axis] && selection == GhostSelection::periodic_only)) continue;
    if (axis == 0 && selection == GhostSelection::all_but_owned_x) {
      fill_lines(axis, filled.replace_range(layout.axis, {slices.begin, layout.get_slices().begin}));
      fill_lines(axis, filled.replace_range(layout.axis, {layout.get_slices().end, slices.end}));
    } else if (axis > 0 || selection != GhostSelection::all_but_x) {
      fill_lines(axis, filled);
    }
    filled = filled.replace_range(axis, layout.padded.get_range(axis));
  }
}

}  // namespace halocline
