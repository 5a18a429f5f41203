#include "engine/model/field_usage.hpp"

#include <algorithm>

namespace halocline {

bool has_source(const Problem& problem, int field_index) {
  return std::ranges::contains(problem.sources, field_index, &Source::field);
}

bool is_prognostic(const Problem& problem, int field_index) {
  const Plugin& plugin = problem.plugin;
  const Field& field = problem.fields[field_index];
  return plugin.merge_usage(HookPhase::stepping).assigned.contains(field.declared) ||
         (plugin.start && plugin.start->assigned.contains(field.declared)) ||
         (plugin.history && plugin.history->store == field.name) || has_source(problem, field_index) ||
         has_boundary_formula(field, &Formula::uses_time);
}

bool has_boundary_formula(const Field& field, bool (Formula::*test)() const) {
  return std::ranges::any_of(field.boundaries, [&](const auto& sides) {
    return std::ranges::any_of(
        sides, [&](const Boundary& side) { return (side.value.*test)() || (side.coefficient.*test)(); });
  });
}

bool is_formula_with(const CellValues& values, bool (Formula::*test)() const) {
  const auto* formula = std::get_if<Formula>(&values.from);
  return formula != nullptr && (formula->*test)();
}

}  // namespace halocline
