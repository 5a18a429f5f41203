#include "engine/model/kernel_errors.hpp"

#include <fmt/format.h>

#include <bit>

namespace halocline {

void check_stencil_faults(const Problem& problem, int faults) {
  faults &= (2 << HC_FARTHEST_FAULT) - 1;
  if (faults == 0) return;
  const int distance = static_cast<int>(std::bit_width(static_cast<unsigned>(faults))) - 1;
  const bool is_diagonal = (faults & HC_DIAGONAL_FAULT) != 0;
  Location where = problem.plugin.radius.where;
  if (distance == 0 || where.file.empty()) where = {problem.plugin.path.string(), 0};
  if (distance == 0)
    throw InputError(where, "the plugin reads a diagonal neighbour, but its shape is star; declare //@ shape box");
  throw InputError(where,
                   fmt::format("the plugin reads a cell {0} away, beyond its radius of {1}; declare //@ radius {0}{2}",
                               distance, problem.radius, is_diagonal ? " and //@ shape box" : ""));
}

std::string describe_cell(const Grid& grid, Index flat_index) {
  std::vector<std::string> coordinates;
  std::vector<Index> indices;
  for (int axis = 0; axis < grid.dims; ++axis) {
    indices.push_back(flat_index % grid.cells[axis]);
    flat_index /= grid.cells[axis];
    coordinates.push_back(fmt::format("{} = {:g}", "xyz"[axis], grid.centre(axis, indices.back())));
  }
  return fmt::format("{} (cell {})", fmt::join(coordinates, ", "), fmt::join(indices, ", "));
}

InputError create_non_finite_error(const Model& model, int array, Index cell) {
  return {model.fields.find_initial_values(array)->where,
          fmt::format("the formula for '{}' is not finite at {}; look for a division by zero, an overflow, or a root "
                      "or logarithm of a negative value",
                      model.fields[array].name, describe_cell(model.problem.grid, cell))};
}

}  // namespace halocline
