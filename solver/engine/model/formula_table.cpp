#include "engine/model/formula_table.hpp"

#include <fmt/format.h>

#include "engine/model/geometry_constants.hpp"
#include "engine/model/sponge_coefficients.hpp"

namespace halocline {
namespace {

// The size limit of all boundary tables. They fit in the memory that the planner reserves, and their offsets are exact
// in a float.
constexpr Index max_boundary_table_size = 1 << 23;

}  // namespace

FormulaTable::FormulaTable(const Problem& problem, const FieldTable& fields) {
  append_geometry_constants(problem.grid, *this);
  append_sponge_coefficients(problem, *this);
  for (const int index : fields.computed_parameters) {
    const Parameter& parameter = problem.parameters[index];
    const auto& formula = std::get<Formula>(parameter.value.from);
    // An optional term that the config leaves out should cost nothing.
    if (!parameter.given && formula.is_zero()) {
      entries.push_back({"0"});
    } else {
      add_formula(formula);
    }
  }

  first_boundary = static_cast<int>(entries.size());
  for (int array = 0; array < fields.size(); ++array) {
    for (int side = 0; side < 6; ++side) {
      using enum Boundary::Kind;
      const bool is_field = fields[array].role == FieldDescriptor::Role::field;
      const Boundary boundary = is_field ? fields.get_field(array).boundaries[side / 2][side % 2] : Boundary{};
      boundary_formulas.push_back(
          boundary.has_value() ? add_boundary(problem, boundary.value, side, boundary.kind == ghost) : -1);
      if (boundary.kind == robin) add_boundary(problem, boundary.coefficient, side, false);
    }
  }
  const auto table_offsets = offset_macros["HC_BOUNDARY_TABLE_OFFSETS"] = static_cast<int>(numbers.size());
  if (!faces.empty()) numbers.resize(table_offsets + entries.size());
  for (const Face& face : faces) numbers[table_offsets + face.formula] = static_cast<double>(face.start);

  first_initial = static_cast<int>(entries.size());
  for (int array = 0; array < fields.size(); ++array) {
    const CellValues* values = fields.find_initial_values(array);
    const Formula* formula = values != nullptr ? std::get_if<Formula>(&values->from) : nullptr;
    initial_formulas.push_back(formula != nullptr ? static_cast<int>(entries.size()) : -1);
    if (formula != nullptr) entries.push_back({formula->to_opencl(numbers), true});
  }
}

int FormulaTable::add_formula(const Formula& formula) {
  if (formula.uses_space()) {
    entries.push_back({formula.to_opencl(numbers), true});
  } else if (formula.uses_time()) {
    time_formulas.push_back(formula);
    entries.push_back({fmt::format("time_row[{}]", time_formulas.size())});
  } else {
    entries.push_back({fmt::format("context->constants[{}]", reals.size())});
    reals.push_back(formula.evaluate());
  }
  return static_cast<int>(entries.size()) - 1;
}

int FormulaTable::add_boundary(const Problem& problem, const Formula& formula, int side, bool is_at_ghost) {
  const int index = add_formula(formula);
  const int axis = side / 2;
  Box ghosts = Box{{}, problem.grid.cells}.grow(problem.radius, problem.grid.dims);
  ghosts.begin[axis] = 0;
  ghosts.end[axis] = is_at_ghost ? problem.radius : 1;
  if (!formula.uses_space() || formula.uses_time() || problem.grid.dims == 1 || problem.radius == 0 ||
      boundary_table_size + ghosts.volume() > max_boundary_table_size) {
    return index;
  }
  entries[index].is_tabulated = true;
  faces.push_back({index, axis, side % 2, is_at_ghost, ghosts, boundary_table_size});
  boundary_table_size += ghosts.volume();
  return index;
}

}  // namespace halocline
