#include "engine/driver/initial_state.hpp"

#include <fmt/format.h>

#include "engine/driver/step_batches.hpp"
#include "engine/model/kernel_errors.hpp"

namespace halocline {
namespace {

void initialize_arrays(const Model& model, WorkerGroup& worker_group, Range arrays) {
  for (int array = static_cast<int>(arrays.begin); array < arrays.end; ++array) {
    if (!worker_group.is_true_for_any_worker([&](Worker& worker) { return worker.initialize_array(array) != 0; }))
      continue;
    throw create_non_finite_error(model, array, worker_group.find_non_finite({array}).value_or(0));
  }
}

void run_start_hook(const Model& model, WorkerGroup& worker_group, double dt) {
  if (!model.problem.plugin.start) return;
  const TimeTable time_table = create_reduction_batch(model, 0, dt).time_table;
  worker_group.for_each_worker([&](Worker& worker, int /*worker_index*/) {
    worker.set_time_table(time_table);
    worker.apply_hook(HC_EVALUATE_START);
  });
}

bool needs_initial_state(const Model& model) {
  return model.stages.box_stage || !model.fields.get_copies(FieldDescriptor::Role::baseline).empty();
}

void save_initial_state(const Model& model, WorkerGroup& worker_group) {
  if (needs_initial_state(model))
    worker_group.for_each_worker([](Worker& worker, int /*worker_index*/) { worker.save_initial_state(); });
}

void finish_loading(WorkerGroup& worker_group) {
  worker_group.for_each_worker([](Worker& worker, int /*worker_index*/) { worker.finish_loading(); });
}

Schedule initialize_state(const Model& model, WorkerGroup& worker_group) {
  initialize_arrays(model, worker_group, {0, model.fields.size()});
  finish_loading(worker_group);
  if (starts_before_limit(model)) run_start_hook(model, worker_group, 1);
  Schedule schedule(
      model, combine_reductions(model, worker_group.advance(create_reduction_batch(model, 0, 1))).values[HC_LIMIT]);
  if (!starts_before_limit(model)) run_start_hook(model, worker_group, schedule.dt());
  save_initial_state(model, worker_group);
  return schedule;
}

Schedule resume(const Model& model, WorkerGroup& worker_group, const Checkpoint& checkpoint) {
  Schedule schedule(model, checkpoint);
  // The initial state is computed again rather than stored.
  const bool loads_initial_state = needs_initial_state(model);
  for (int array = 0; array < model.fields.size(); ++array) {
    if (loads_initial_state || model.fields[array].role == FieldDescriptor::Role::parameter)
      initialize_arrays(model, worker_group, {array, array + 1});
  }
  if (loads_initial_state) {
    finish_loading(worker_group);
    run_start_hook(model, worker_group, schedule.first_dt());
    save_initial_state(model, worker_group);
  }
  for (const Field& field : model.problem.fields) {
    const std::shared_ptr<const ArraySource> values = checkpoint.array(field.name);
    if (!values) throw InputError(fmt::format("the checkpoint lacks the field '{}'; it cannot be resumed", field.name));
    worker_group.for_each_worker(
        [&](Worker& worker, int /*worker_index*/) { worker.load(model.fields.find_variable(field.name), *values); });
  }
  finish_loading(worker_group);
  // The parameters may have changed. The time loop checks a limit that varies.
  const ReductionValues reductions = combine_reductions(
      model, worker_group.advance(create_reduction_batch(model, schedule.get_time(schedule.step()), schedule.dt())));
  const TimeTable stored = create_time_table(model, schedule, 0);
  schedule.apply_settings(reductions.values[HC_LIMIT]);
  convert_history(model, worker_group, stored, create_time_table(model, schedule, 0));
  const auto error_message = schedule.check_time_step(reductions.values[HC_LIMIT]);
  if (error_message && !model.limit.varies) throw InputError(model.problem.time.dt_where, *error_message);
  return schedule;
}

// Whether the plugin may read outside its stencil. This is not certain, as later stages see other values in a real
// step.
bool may_read_outside_stencil(const Model& model, WorkerGroup& worker_group, const Schedule& schedule) {
  const TimeTable time_table = create_time_table(model, schedule, 0);
  return worker_group.is_true_for_any_worker(
      [&](Worker& worker) { return worker.check_stencil_bounds(time_table) != 0; });
}

}  // namespace

Schedule load_state(const Model& model, WorkerGroup& worker_group, const Checkpoint* resumed) {
  const auto load = [&] {
    return resumed != nullptr ? resume(model, worker_group, *resumed) : initialize_state(model, worker_group);
  };
  Schedule schedule = load();
  if (schedule.is_at_end() || !may_read_outside_stencil(model, worker_group, schedule)) return schedule;
  // A real step throws if it does, before the caller has written or removed any file.
  combine_reductions(model, worker_group.advance(StepBatch{
                                .steps = 1, .time_table = create_time_table(model, schedule, 1), .probe_steps = {}}));
  return load();
}

bool starts_before_limit(const Model& model) { return model.problem.plugin.start && !model.problem.plugin.start->dt; }

void convert_history(const Model& model, WorkerGroup& worker_group, const TimeTable& before, const TimeTable& after) {
  if (!model.problem.plugin.history || after.dt == before.dt) return;
  worker_group.for_each_worker([&](Worker& worker, int /*worker_index*/) {
    worker.set_time_table(before);
    worker.apply_hook(HC_EVALUATE_OUTPUT);
    worker.set_time_table(after);
    worker.apply_hook(HC_EVALUATE_START);
  });
}

}  // namespace halocline
