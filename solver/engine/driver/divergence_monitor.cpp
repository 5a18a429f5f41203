#include "engine/driver/divergence_monitor.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/driver/step_batches.hpp"
#include "engine/model/kernel_errors.hpp"

namespace halocline {

void DivergenceMonitor::record_faults(const std::vector<StepBatchResult>& results) {
  for (const StepBatchResult& result : results) {
    exceeded_limit_ = exceeded_limit_ || (result.faults & HC_LIMIT_FAULT) != 0;
  }
}

void DivergenceMonitor::check(const Schedule& schedule, const ReductionValues& reductions) {
  const Index step = schedule.step();
  const std::string when = fmt::format("step {} (t = {:g})", step, schedule.get_output_time(step));
  const std::string span =
      last_good_step_ ? fmt::format("between step {} and {}", *last_good_step_, when) : "at " + when;
  if (std::isnan(reductions.values[HC_NON_FINITE]) || has_non_finite_source_output(schedule)) {
    throw InstabilityError(fmt::format("{} {}; lower time.dt or time.cfl, or check the parameters and the plugin{}",
                                       locate_non_finite(), span, model_.real_bytes() == 4 ? float_range_advice : ""),
                           last_good_step_);
  }
  if (const auto error_message = schedule.check_time_step(reductions.values[HC_LIMIT])) {
    throw InstabilityError(fmt::format("at {}, {}", when, *error_message), last_good_step_);
  }
  if (exceeded_limit_) {
    throw InstabilityError(fmt::format("{}, dt = {:g} was above the stability limit; lower time.dt, or set it to auto",
                                       span, schedule.dt()),
                           last_good_step_);
  }
  last_good_step_ = step;
}

bool DivergenceMonitor::has_non_finite_source_output(const Schedule& schedule) const {
  const std::optional<HookUsage>& output = model_.problem.plugin.output;
  if (model_.problem.sources.empty() || !output || output->sources.empty()) return false;
  const std::vector<double> row = create_time_table(model_, schedule, 0).time_rows;
  const double largest =
      model_.real_bytes() == 4 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  return !std::all_of(row.begin() + model_.get_first_source_column(), row.end(),
                      [&](double density) { return std::abs(density) <= largest; });
}

std::string DivergenceMonitor::locate_non_finite() {
  std::vector<std::pair<std::string, FieldSelector>> selectors;
  for (int array = 0; array < model_.fields.prognostic_count; ++array)
    selectors.emplace_back(model_.fields[array].name, FieldSelector{array});
  for (const std::string& name : model_.problem.get_output_names())
    selectors.emplace_back(name, select_output(model_, name));
  for (const auto& [name, selector] : selectors) {
    if (const auto cell = worker_group_.find_non_finite(selector)) {
      return fmt::format("field '{}' became NaN or infinite at {}", name, describe_cell(model_.problem.grid, *cell));
    }
  }
  return "the solution became NaN or infinite";
}

}  // namespace halocline
