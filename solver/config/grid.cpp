// Reads [grid].
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "config/section_readers.hpp"
#include "config/value_tokenizer.hpp"

namespace halocline {
namespace {

// The cells as given, or else the shape of the first input array written the same way.
Entry get_cells_entry(const Settings& settings, InputArrays& arrays) {
  if (const Entry* cells = settings["grid"].find("cells")) return *cells;
  for (const char* section : {"initial", "parameters"}) {
    for (const auto& [key, entry] : settings[section].entries) {
      if (const auto array = arrays.open(entry)) {
        const std::vector<Index> shape = array->shape();
        return {"cells", fmt::format("{}", fmt::join(shape.rbegin(), shape.rend(), " ")), entry.where};
      }
    }
  }
  return settings["grid"].get("cells");
}

// A number per used axis, from a list of them or from one for all.
Point read_per_axis(const Entry& entry, const ValueReader& values, int dims) {
  const std::vector<double> list = values.numbers(entry, true);
  if (list.size() != 1 && std::ssize(list) != dims) {
    throw InputError(entry.where, fmt::format("{} has {} values for a {}D grid; give one per axis, or one for all",
                                              entry.key, list.size(), dims));
  }
  Point point{};
  for (int axis = 0; axis < dims; ++axis) point[axis] = list[list.size() == 1 ? 0 : axis];
  return point;
}

void read_spacing(const Entry& entry, const ValueReader& values, Problem& problem) {
  Grid& grid = problem.grid;
  const Point size = read_per_axis(entry, values, grid.dims);
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = axis < grid.dims ? size[axis] / static_cast<double>(grid.cells[axis]) : grid.spacing[0];
    if (spacing <= 0) throw InputError(entry.where, fmt::format("size is {}; give a value above 0", size[axis]));
    if (!std::isnormal(problem.precision == Precision::single ? static_cast<float>(spacing) : spacing)) {
      throw InputError(entry.where,
                       fmt::format("a spacing of {} is too small for this precision; rescale the problem", spacing));
    }
    grid.spacing[axis] = spacing;
  }
}

}  // namespace

void read_dimensions(const Settings& settings, InputArrays& arrays, Problem& problem) {
  const Entry cells = get_cells_entry(settings, arrays);
  const auto dims = static_cast<int>(split_list(cells.text).size());
  if (dims > 3) {
    throw InputError(cells.where,
                     fmt::format("{} cells would be a grid of {} axes; use one to three", excerpt(cells.text), dims));
  }
  if (!problem.plugin.dimensions.contains(dims)) {
    throw InputError(cells.where, fmt::format("plugin '{}' does not run in {}D; give a {}D grid", problem.plugin.name,
                                              dims, fmt::join(problem.plugin.dimensions, "D or ")));
  }
  problem.grid.dims = dims;
  problem.grid_where = cells.where;
}

void read_grid(const Settings& settings, InputArrays& arrays, const ValueReader& values, Problem& problem) {
  const Entry cells = get_cells_entry(settings, arrays);
  std::ranges::copy(values.counts(cells), problem.grid.cells.begin());
  Index total = 1;
  for (const Index count : problem.grid.cells) {
    if (count > limits::count / total) {
      throw InputError(cells.where,
                       fmt::format("the grid has more than the limit of {} cells; use fewer", limits::count));
    }
    total *= count;
  }
  if (const Entry* size = settings["grid"].find("size")) read_spacing(*size, values, problem);
  problem.grid.origin = read_per_axis(settings["grid"].get("origin"), values, problem.grid.dims);
}

}  // namespace halocline
