#include "engine/driver/dry_run.hpp"

#include "devices/query.hpp"
#include "engine/driver/initial_state.hpp"
#include "engine/driver/step_batches.hpp"
#include "engine/model/kernel_errors.hpp"
#include "engine/planning/kernel_selection.hpp"
#include "engine/planning/memory_estimate.hpp"
#include "engine/runtime/worker_group.hpp"

namespace halocline {
namespace {

// The smallest max_dt in `slices`, from a window that moves along them.
double scan_limit(const Model& model, const Device& device, Range slices) {
  const Grid& grid = model.problem.grid;
  const Index window = std::max<Index>(1, (Index{1} << 21) / grid.cells_per_slice());
  Worker worker(model, device, cl::Context(handle(device)), {}, {}, {});
  ReductionValues total;
  for (Index first = slices.begin; first < slices.end; first += window) {
    worker.allocate({first, std::min(slices.end, first + window)});
    for (int array = 0; array < model.fields.size(); ++array) {
      if ((worker.initialize_array(array) & HC_NON_FINITE_FAULT) == 0) continue;
      if (const auto cell = worker.find_non_finite({array})) throw create_non_finite_error(model, array, *cell);
    }
    worker.finish_loading();
    const StepBatch batch = create_reduction_batch(model, 0, 1);
    worker.set_time_table(batch.time_table);
    if (starts_before_limit(model)) worker.apply_hook(HC_EVALUATE_START);
    const StepBatchResult result = worker.advance(batch);
    check_stencil_faults(model.problem, result.faults);
    total.combine(model, result.reductions);
  }
  return total.values[HC_LIMIT];
}

}  // namespace

RunEstimate create_run_estimate(const Model& model, const Decomposition& plan, const Schedule& schedule) {
  RunEstimate estimate{
      {{}, "", std::max(1, plan.depth.steps)}, schedule.dt(), schedule.is_variable(), schedule.last_step(), plan.notes};
  estimate.notes.insert(estimate.notes.end(), schedule.notes().begin(), schedule.notes().end());
  DecompositionInfo& decomposition = estimate.decomposition;
  for (std::size_t n = 0; n < plan.workers.size(); ++n) {
    const WorkerSpec& worker = plan.workers[n];
    decomposition.workers.push_back({worker.name.data(), worker.device_index, worker.rank, plan.slices[n],
                                     get_slab_bytes(model, plan.depth, plan.slices[n])});
    const std::string sweep = name_of(worker.family);
    if (!decomposition.sweep.contains(sweep)) decomposition.sweep += (n > 0 ? "+" : "") + sweep;
  }
  return estimate;
}

RunEstimate estimate_run(const Problem& problem, const Selection& selection, Communicator& communicator) {
  const Model model(problem);
  const Decomposition plan = decompose_grid(
      model, communicator.all_gather(describe_workers(model, selection, communicator.rank(), problem.engine.sweep)));
  std::vector<double> limits;
  for (std::size_t n = 0; n < plan.workers.size(); ++n) {
    const WorkerSpec& spec = plan.workers[n];
    if (spec.rank != communicator.rank()) continue;
    const Device& device = find_device(spec, selection);
    select_kernel_config(model, device, spec.family, plan.depth);  // which checks engine.tile
    run_on_device(spec, [&] { limits.push_back(scan_limit(model, device, plan.slices[n])); });
  }
  ReductionValues total;
  for (const double limit : communicator.all_gather(limits)) total.combine(model, {{limit}});
  return create_run_estimate(model, plan, Schedule(model, total.values[HC_LIMIT]));
}

}  // namespace halocline
