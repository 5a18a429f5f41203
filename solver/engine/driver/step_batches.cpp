#include "engine/driver/step_batches.hpp"

#include "engine/model/kernel_errors.hpp"

namespace halocline {

TimeTable create_time_table(const Model& model, const Schedule& schedule, Index steps) {
  TimeTable time_table{schedule.dt(), schedule.get_limit_fraction(), {}};
  const Index last = schedule.step() + steps;
  for (Index step = schedule.step(); model.is_time_dependent && step < last; ++step) {
    for (const Stage& stage : model.stages.stencil) {
      model.append_time_row(schedule.get_time(step) + stage.time_offset * schedule.dt(), time_table.time_rows);
    }
  }
  model.append_time_row(schedule.get_time(last), time_table.time_rows);
  return time_table;
}

StepBatch create_reduction_batch(const Model& model, double time, double dt, ReductionValues::Scope scope) {
  StepBatch batch;
  batch.time_table.dt = dt;
  batch.scope = scope;
  model.append_time_row(time, batch.time_table.time_rows);
  return batch;
}

FieldSelector select_output(const Model& model, const std::string& name) {
  return {model.fields.find_variable(name), model.fields.is_assigned(model.problem.plugin.output, name)};
}

ReductionValues combine_reductions(const Model& model, const std::vector<StepBatchResult>& results) {
  ReductionValues total;
  int faults = 0;
  for (const StepBatchResult& result : results) {
    faults |= result.faults;
    total.combine(model, result.reductions);
  }
  check_stencil_faults(model.problem, faults);
  return total;
}

}  // namespace halocline
