#include "engine/driver/probe_rows.hpp"

#include <fmt/format.h>

namespace halocline {

std::vector<std::string> get_probe_columns(const Model& model) {
  std::vector<std::string> columns;
  const std::vector<std::string> output_names = model.problem.get_output_names();
  for (int channel = 0; channel < model.channel_count; ++channel) {
    const std::string suffix = model.channel_count > 1 ? fmt::format("[{}]", channel) : "";
    for (const Probe& probe : model.problem.probes) {
      for (const std::string& name : output_names) columns.push_back(fmt::format("{}.{}{}", probe.name, name, suffix));
    }
  }
  return columns;
}

void interpolate_probes(const Model& model, const std::vector<StepBatchResult>& results, std::vector<Row>& rows) {
  if (rows.empty()) return;
  std::vector<const Field*> fields;
  for (const std::string& name : model.problem.get_output_names()) {
    const bool is_stored = !model.fields.is_assigned(model.problem.plugin.output, name) &&
                           model.fields.find_variable(name) < model.fields.size();
    fields.push_back(is_stored ? &model.fields.get_field(model.fields.find_variable(name)) : nullptr);
  }
  const Index part_count = std::ssize(rows) * model.channel_count;
  std::vector<double> cells;
  for (Index part = 0; part < part_count; ++part) {
    // Workers hold consecutive ranges of the probed cells.
    cells.clear();
    for (const StepBatchResult& result : results) {
      const Index length = std::ssize(result.samples) / part_count;
      cells.insert(cells.end(), result.samples.begin() + part * length, result.samples.begin() + (part + 1) * length);
    }
    Row& row = rows[part % std::ssize(rows)];
    for (std::size_t probe = 0; probe < model.problem.probes.size(); ++probe) {
      const PointStencil& stencil = model.points.probe_stencils[probe];
      for (std::size_t column = 0; column < fields.size(); ++column) {
        std::array<double, 8> values{};
        std::ranges::transform(stencil.slots, values.begin(),
                               [&](Index slot) { return cells[slot * fields.size() + column]; });
        row.values.push_back(
            interpolate_probe(model.problem, model.problem.probes[probe], stencil, fields[column], values, row.time));
      }
    }
  }
}

}  // namespace halocline
