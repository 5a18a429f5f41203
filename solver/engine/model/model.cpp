#include "engine/model/model.hpp"

#include "engine/model/field_usage.hpp"

namespace halocline {

Model::Model(const Problem& source_problem)
    : problem(source_problem),
      limit(problem),
      fields(problem, limit),
      stages(problem, fields),
      formulas(problem, fields),
      points(problem, fields),
      channel_count(problem.image ? problem.image->channels : 1) {
  const Plugin& plugin = problem.plugin;
  for (const Declaration& declaration : plugin.declarations) {
    using enum Declaration::Kind;
    if (declaration.kind == sum || declaration.kind == min || declaration.kind == max) {
      diagnostics.push_back(&declaration);
    }
  }

  const HookUsage measuring = plugin.merge_usage(HookPhase::measuring);
  is_time_dependent = !problem.sources.empty() || plugin.merge_usage(HookPhase::stepping).time || measuring.time;
  is_portable = plugin.portable;
  for (const Parameter& parameter : problem.parameters) {
    is_time_dependent = is_time_dependent || is_formula_with(parameter.value, &Formula::uses_time);
    is_portable = is_portable && !is_formula_with(parameter.value, &Formula::differs_by_vendor);
  }
  for (const Field& field : problem.fields) {
    is_time_dependent = is_time_dependent || has_boundary_formula(field, &Formula::uses_time);
    is_portable = is_portable && !is_formula_with(field.initial, &Formula::differs_by_vendor) &&
                  !has_boundary_formula(field, &Formula::differs_by_vendor);
    measures_neighbours = measures_neighbours || (fields.find_variable(field.name) < fields.prognostic_count &&
                                                  measuring.neighbours.contains(field.declared));
  }
}

bool Model::imposes_limit(int axis, int side) const {
  for (int array = 0; limit.depends_on_state && array < fields.halo_count; ++array) {
    const Field& field = fields.get_field(array);
    if (field.boundaries[axis][side].has_value() && problem.plugin.max_dt->read.contains(field.declared)) return true;
  }
  return false;
}

Index Model::get_time_column_count() const {
  return is_time_dependent ? get_first_source_column() + std::ssize(points.source_cells) * points.densities_per_cell
                           : 0;
}

void Model::append_time_row(double time, std::vector<double>& rows) const {
  if (!is_time_dependent) return;
  rows.push_back(time);
  for (const Formula& formula : formulas.time_formulas) rows.push_back(formula.evaluate(time));

  const Index first_density = std::ssize(rows);
  rows.resize(first_density + get_time_column_count() - get_first_source_column());
  for (std::size_t index = 0; index < problem.sources.size(); ++index) {
    const Source& source = problem.sources[index];
    const auto* formula = std::get_if<Formula>(&source.value);
    const double value = formula != nullptr ? formula->evaluate(time) : std::get<Signal>(source.value).at(time);
    const int density = points.density_of_array[fields.find_variable(problem.fields[source.field].name)];
    const PointStencil& stencil = points.source_stencils[index];
    const std::array<double, 8> weights = get_source_weights(problem, source, stencil, time);
    for (std::size_t n = 0; n < stencil.slots.size(); ++n) {
      rows[first_density + stencil.slots[n] * points.densities_per_cell + density] +=
          weights[n] * value / problem.grid.cell_volume();
    }
  }
}

}  // namespace halocline
