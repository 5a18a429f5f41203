#include "engine/model/point_stencils.hpp"

#include <algorithm>
#include <cmath>

#include "engine/model/field_usage.hpp"
#include "engine/model/ghost_rule.hpp"

namespace halocline {
namespace {

// Sets `stencil`, and returns the indices of its cells. Beside a side, `max_edge_cell_count` limits their number.
std::vector<Index> locate_on_axis(const Problem& problem, int axis, double position, Index max_edge_cell_count,
                                  PointStencil::Axis& stencil) {
  const Index count = problem.grid.cells[axis];
  double index = (position - problem.grid.origin[axis]) / problem.grid.spacing[axis] - 0.5;
  if (std::abs(index - std::round(index)) < 1e-9) index = std::round(index);
  const auto low = static_cast<Index>(std::floor(index));
  stencil.fraction = index - static_cast<double>(low);

  std::vector<Index> cells{(low + count) % count, (low + 1) % count};
  if (!problem.periodic[axis] && stencil.fraction > 0 && (low < 0 || low + 1 == count)) {
    stencil.side = low < 0 ? 0 : 1;
    if (low < 0) stencil.fraction = 1 - stencil.fraction;
    cells = low < 0 ? std::vector<Index>{0, 1} : std::vector{count - 1, count - 2};
    cells.resize(std::min(count, max_edge_cell_count));
  } else if (stencil.fraction == 0 || count == 1) {
    stencil.fraction = 0;
    cells.resize(1);
  }
  stencil.cell_count = static_cast<int>(cells.size());
  return cells;
}

// The stencil has flat cell indices as its slots.
PointStencil locate_point(const Problem& problem, const Point& position, Index max_edge_cell_count) {
  PointStencil stencil{{}, {0}};
  for (int axis = problem.grid.dims - 1; axis >= 0; --axis) {
    const std::vector<Index> cells =
        locate_on_axis(problem, axis, position[axis], max_edge_cell_count, stencil.axes[axis]);
    std::vector<Index> slots;
    for (const Index outer : stencil.slots) {
      for (const Index inner : cells) slots.push_back(outer * problem.grid.cells[axis] + inner);
    }
    stencil.slots = std::move(slots);
  }
  return stencil;
}

// Lists the distinct cells, and replaces each cell index in `stencils` by its index in that list.
std::vector<Index> assign_slots(std::vector<PointStencil>& stencils) {
  std::vector<Index> cells;
  for (const PointStencil& stencil : stencils) cells.insert(cells.end(), stencil.slots.begin(), stencil.slots.end());
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  for (PointStencil& stencil : stencils) {
    for (Index& slot : stencil.slots) slot = std::ranges::lower_bound(cells, slot) - cells.begin();
  }
  return cells;
}

// The store of a previous time level takes sources for its field, and so obeys that field's conditions.
const Field& get_bounded_field(const Problem& problem, const Source& source) {
  const Field& field = problem.fields[source.field];
  const std::optional<History>& history = problem.plugin.history;
  return history && history->store == field.name ? *std::ranges::find(problem.fields, history->field, &Field::name)
                                                 : field;
}

// Linear, but without a change of sign that the two cells do not show: a depth or a density stays non-negative.
double extrapolate(double edge, double inner, double distance) {
  const double value = edge + distance * (edge - inner);
  return (value < 0 && edge >= 0 && inner >= 0) || (value > 0 && edge <= 0 && inner <= 0) ? 0 : value;
}

}  // namespace

Points::Points(const Problem& problem, const FieldTable& fields) {
  for (const Source& source : problem.sources) source_stencils.push_back(locate_point(problem, source.at, 1));
  for (const Probe& probe : problem.probes) probe_stencils.push_back(locate_point(problem, probe.at, 2));
  source_cells = assign_slots(source_stencils);
  probe_cells = assign_slots(probe_stencils);
  for (int array = 0; array < fields.prognostic_count; ++array) {
    density_of_array.push_back(has_source(problem, fields[array].declaration_index) ? densities_per_cell++ : -1);
  }
}

std::array<double, 8> get_source_weights(const Problem& problem, const Source& source, const PointStencil& stencil,
                                         double time) {
  std::array<double, 8> weights{1};
  int count = 1;
  for (int axis = problem.grid.dims - 1; axis >= 0; --axis) {
    const auto& [cell_count, fraction, side] = stencil.axes[axis];
    std::array factors{1 - fraction, fraction};
    if (side) {
      const auto rule = get_ghost_rule(problem, get_bounded_field(problem, source), axis, *side, source.at, time);
      factors[0] = 1 + fraction * (rule.value_or(GhostRule{}).slope - 1);
    }
    count *= cell_count;
    for (int n = count - 1; n >= 0; --n) weights[n] = weights[n / cell_count] * factors[n % cell_count];
  }
  return weights;
}

double interpolate_probe(const Problem& problem, const Probe& probe, const PointStencil& stencil, const Field* field,
                         std::array<double, 8> values, double time) {
  std::size_t count = stencil.slots.size();
  for (int axis = 0; axis < problem.grid.dims; ++axis) {
    const auto& [cell_count, fraction, side] = stencil.axes[axis];
    const auto rule =
        side && field != nullptr ? get_ghost_rule(problem, *field, axis, *side, probe.at, time) : std::nullopt;
    count /= cell_count;
    for (std::size_t n = 0; n < count; ++n) {
      const double first = values[n * cell_count];
      const double second = rule ? rule->slope * first + rule->offset : values[(n + 1) * cell_count - 1];
      values[n] = side && !rule ? extrapolate(first, second, fraction) : (1 - fraction) * first + fraction * second;
    }
  }
  return values[0];
}

}  // namespace halocline
