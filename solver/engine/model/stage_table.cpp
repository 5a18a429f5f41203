#include "engine/model/stage_table.hpp"

#include <algorithm>
#include <ranges>

#include "engine/model/field_usage.hpp"
#include "engine/model/integrator.hpp"

namespace halocline {
namespace {

using Role = FieldDescriptor::Role;

Stage describe_stencil_stage(const Problem& problem, const FieldTable& fields) {
  Stage stage{problem.plugin.update ? "update" : "rate", 0, {{{}, problem.grid.cells}}, {}, {}};
  for (int array = 0; array < fields.accessed_count; ++array) {
    if (array < fields.written_count) stage.writes.push_back(array);
    if (fields[array].role == Role::sponge_target) continue;
    ArrayRead& read = stage.reads.emplace_back(array);
    for (int axis = 0; axis < problem.grid.dims; ++axis) read.extent[axis].fill(fields[array].ghost_width);
  }
  return stage;
}

std::optional<Stage> describe_sponge_stage(const Problem& problem, const FieldTable& fields) {
  const Range targets = fields.get_copies(Role::sponge_target);
  if (targets.empty()) return std::nullopt;
  Stage stage{"sponge", 1, {}, {}, {}};
  const Box grid{{}, problem.grid.cells};
  for (int axis = 0; axis < problem.grid.dims; ++axis) {
    const auto [low, high] = problem.absorbing[axis];
    if (low > 0) stage.boxes.push_back(grid.replace_range(axis, {0, low}));
    if (high > 0) stage.boxes.push_back(grid.replace_range(axis, {grid.end[axis] - high, grid.end[axis]}));
  }
  for (int array = 0; array < fields.prognostic_count; ++array) {
    if (problem.plugin.accumulators.contains(fields.get_field(array).declared)) continue;
    stage.writes.push_back(array);
    stage.reads.insert(stage.reads.end(), {{array}, {static_cast<int>(targets.begin) + array}});
  }
  return stage;
}

}  // namespace

bool Stage::reads_array(int array) const { return std::ranges::contains(reads, array, &ArrayRead::array); }

int Stage::get_radius() const {
  int radius = 0;
  for (const ArrayRead& read : reads) radius = std::max(radius, std::ranges::max(read.extent | std::views::join));
  return radius;
}

StageTable::StageTable(const Problem& problem, const FieldTable& fields)
    : box_stage(describe_sponge_stage(problem, fields)) {
  const Plugin& plugin = problem.plugin;
  for (int array = 0; array < fields.prognostic_count; ++array) {
    const FieldDescriptor& field = fields[array];
    const bool is_sourced = has_source(problem, field.declaration_index);
    adds_source_.push_back(is_sourced && !plugin.get_stencil_hook().sources.contains(fields.get_field(array).declared));
    is_integrated_.push_back(is_sourced || fields.is_assigned(plugin.rate, field.name) ||
                             fields.is_assigned(plugin.to_conserved, field.name));
  }

  Stage stage = describe_stencil_stage(problem, fields);
  if (plugin.history) {
    // The store stays a pure copy only if nothing else changes it. A backup needs the input buffers intact.
    const InPlaceUpdate update{fields.find_variable(plugin.history->field),
                               fields.find_variable(plugin.history->store)};
    if (fields[update.overwritten].ghost_width == 0 && !box_stage && fields.get_copies(Role::backup).empty() &&
        !adds_source(update.result) && !adds_source(update.overwritten)) {
      stage.in_place = update;
    }
  }
  for (const double time_offset : get_integrator(problem).stage_times) {
    stencil.emplace_back(stage).time_offset = time_offset;
  }
}

}  // namespace halocline
