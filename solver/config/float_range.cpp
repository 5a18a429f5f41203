// Rejects inputs that a float would store as zero.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "config/section_readers.hpp"

namespace halocline {
namespace {

void check_formula(const Problem& problem, const Formula* formula, const std::string& name, const Location& where) {
  if (formula == nullptr) return;
  Formula::Domain domain{.time = {0, problem.time.end.value_or(std::numeric_limits<float>::max())}};
  for (int axis = 0; axis < problem.grid.dims; ++axis) domain.position[axis] = problem.grid.get_extent(axis);
  const Interval range = formula->bound(domain).range;
  const double magnitude = std::max(std::abs(range.low), std::abs(range.high));
  if (magnitude > 0 && magnitude < std::numeric_limits<float>::min()) {
    throw InputError(where, fmt::format("'{}' is at most {:g}, which float rounding turns into 0; rescale the problem "
                                        "or use precision = double",
                                        name, magnitude));
  }
}

}  // namespace

void check_float_range(const Problem& problem) {
  if (problem.precision != Precision::single) return;
  for (const auto& [name, value, is_given] : problem.parameters) {
    if (is_given) check_formula(problem, std::get_if<Formula>(&value.from), name, value.where);
  }
  for (const Field& field : problem.fields) {
    check_formula(problem, std::get_if<Formula>(&field.initial.from), field.name, field.initial.where);
    for (const auto& sides : field.boundaries) {
      for (const Boundary& side : sides) check_formula(problem, &side.value, field.name, side.where);
    }
  }
  for (const Source& source : problem.sources) {
    check_formula(problem, std::get_if<Formula>(&source.value), source.name, source.where);
  }
}

}  // namespace halocline
