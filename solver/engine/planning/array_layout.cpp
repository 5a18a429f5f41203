#include "engine/planning/array_layout.hpp"

#include <algorithm>

namespace halocline {
namespace {

// Vector loops and register blocks read, and discard, this far beyond the cells that they need.
constexpr Index margin_cells = 256;
constexpr Index margin_rows = 20;

}  // namespace

ArrayLayout::ArrayLayout(const Model& model, const BlockingDepth& depth, Range slices)
    : axis(model.problem.grid.dims - 1), halo(depth.get_halo_width(model)), owned{{}, model.problem.grid.cells} {
  const Problem& problem = model.problem;
  const Index slice_count = problem.grid.slice_count();
  const bool wraps_to_neighbour = problem.periodic[axis] && slices.size() < slice_count;
  has_neighbour = {slices.begin > 0 || wraps_to_neighbour, slices.end < slice_count || wraps_to_neighbour};
  owned.begin[axis] = slices.begin;
  owned.end[axis] = slices.end;
  padded = owned;
  for (int dim = 0; dim <= axis; ++dim) {
    padded.begin[dim] -= problem.periodic[dim] || (dim == axis && has_neighbour[0]) ? halo : problem.radius;
    padded.end[dim] += problem.periodic[dim] || (dim == axis && has_neighbour[1]) ? halo : problem.radius;
  }

  // A row's last vector must end before the next row's ghost cells.
  const auto vector_reals = static_cast<Index>(64 / model.real_bytes());
  const Index row_length = std::max(padded.end[0], round_up(owned.end[0], vector_reals)) - padded.begin[0];
  // In every row, x = 0 is aligned to a cache line: 64 bytes on a CPU, 128 on a GPU. The larger alignment is used
  // if the stencil is wide or if it adds at most 5% to a row.
  const bool uses_large_alignment =
      problem.radius > 1 || 20 * round_up(row_length, 2 * vector_reals) <= 21 * owned.end[0];
  const Index alignment = uses_large_alignment ? 2 * vector_reals : vector_reals;
  if (axis > 0) pitch[1] = round_up(row_length, alignment);
  // Rows whose pitch is a multiple of 1 KiB would map to few cache sets.
  if (axis > 0 && pitch[1] % (16 * vector_reals) == 0) pitch[1] += alignment;
  if (axis > 1) pitch[2] = pitch[1] * padded.extent(1);
  const Index margin = margin_cells + (axis > 1 ? margin_rows * pitch[1] : 0);
  const Index first_offset = padded.begin[0] + padded.begin[1] * pitch[1] + padded.begin[2] * pitch[2];
  origin = (margin - first_offset + alignment) & -alignment;
  size = round_up(get_slice_start(padded.end[axis]) + margin, alignment);
}

Range ArrayLayout::get_slices_with_halos() const {
  return {has_neighbour[0] ? padded.begin[axis] : owned.begin[axis],
          has_neighbour[1] ? padded.end[axis] : owned.end[axis]};
}

Index ArrayLayout::get_slice_start(Index slice) const { return origin + slice * get_slice_pitch() - get_row_start(0); }

Index ArrayLayout::get_row_start(Index row) const {
  if (axis == 0) return 0;
  return (axis == 2 ? (row - padded.begin[1]) * pitch[1] : 0) - padded.begin[0];
}

int get_buffer_count(const Model& model, const BlockingDepth& depth) {
  return 2 * depth.get_stored_array_count(model) + model.fields.size() - model.fields.written_count;
}

}  // namespace halocline
