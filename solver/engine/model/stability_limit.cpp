#include "engine/model/stability_limit.hpp"

#include <algorithm>

#include "engine/model/field_usage.hpp"

namespace halocline {

StabilityLimit::StabilityLimit(const Problem& problem) {
  const std::optional<HookUsage>& hook = problem.plugin.max_dt;
  if (!hook) return;
  for (int index = 0; index < std::ssize(problem.fields); ++index) {
    if (hook->read.contains(problem.fields[index].declared) && is_prognostic(problem, index)) depends_on_state = true;
  }
  const auto is_read_over_time = [&](const Parameter& parameter) {
    return hook->read.contains(parameter.name) && is_formula_with(parameter.value, &Formula::uses_time);
  };
  varies = depends_on_state || hook->time || !hook->sources.empty() ||
           std::ranges::any_of(problem.parameters, is_read_over_time);
  is_adaptive = varies && !problem.time.dt;
  is_checked_each_step = varies && problem.time.dt;
  forbids_fusion = is_checked_each_step && depends_on_state && !problem.sources.empty();
}

}  // namespace halocline
