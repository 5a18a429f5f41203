#include "engine/driver/worker_setup.hpp"

#include <fmt/format.h>

#include "common/containers.hpp"
#include "common/stopwatch.hpp"
#include "engine/planning/load_balancer.hpp"

namespace halocline {
namespace {

// Returns the index of a worker whose sweep failed, if one did. `reason` is set on that worker's rank.
std::optional<int> prepare_sweeps(WorkerGroup& worker_group, std::string& reason) {
  std::vector<std::string> reasons(worker_group.plan().workers.size());
  const auto failures = worker_group.gather_results([&](Worker& worker, int worker_index) -> std::vector<double> {
    try {
      worker.prepare_sweep(worker.kernel_config());
      return {};
    } catch (const KernelConfigError& failure) {
      reasons[worker_index] = failure.what();
      return {1};
    }
  });
  for (int worker_index = 0; worker_index < std::ssize(failures); ++worker_index) {
    reason = reasons[worker_index];
    if (!failures[worker_index].empty()) return worker_index;
  }
  return std::nullopt;
}

// A small slab's time is mostly overhead, so each new split is timed again.
void split_by_measured_speed(const Model& model, WorkerGroup& worker_group) {
  for (int round = 0; round < 3; ++round) {
    std::vector<double> seconds;
    const auto time_twice = [](Worker& worker, int /*worker_index*/) {
      const Stopwatch stopwatch;
      return std::vector{std::min(worker.time_pass(), worker.time_pass()), stopwatch.seconds() / 2};
    };
    double elapsed = 0;
    for (const std::vector<double>& times : worker_group.gather_results(time_twice)) {
      seconds.push_back(times[0]);
      elapsed = std::max(elapsed, times[1]);
    }
    const std::vector<Range> slices =
        worker_group.plan().split(model, compute_speeds(worker_group.plan(), seconds, elapsed));
    if (slices == worker_group.plan().slices || std::ranges::max(seconds) < 1.1 * std::ranges::min(seconds)) return;
    worker_group.reallocate(slices);
  }
}

// Times a few passes with their halo exchanges. Destroys the state.
bool is_slowed_by_last_worker(const Model& model, WorkerGroup& worker_group) {
  const Decomposition& plan = worker_group.plan();
  if (!can_exclude_last_worker(model, plan)) return false;
  StepBatch batch{.steps = Index{8} * std::max(1, plan.depth.steps), .time_table = {}, .probe_steps = {}};
  batch.time_table.time_rows.resize((batch.steps * model.stages.count() + 1) * model.get_time_column_count());
  worker_group.advance(batch);  // the first exchange sets up the drivers' transfers
  const std::vector<StepBatchResult> results = worker_group.advance(batch);
  return is_faster_without_last_worker(plan, get_busy_seconds(results),
                                       std::ranges::max(results, {}, &StepBatchResult::seconds).seconds);
}

}  // namespace

std::unique_ptr<WorkerGroup> create_worker_group(const Model& model, Selection selection, Communicator& communicator,
                                                 TuningSession& tuning) {
  std::vector<std::string> notes;
  for (Sweep sweep = model.problem.engine.sweep;;) {
    Decomposition plan =
        decompose_grid(model, communicator.all_gather(describe_workers(model, selection, communicator.rank(), sweep)));
    append_range(plan.notes, notes);
    auto worker_group = std::make_unique<WorkerGroup>(
        model, plan, selection, communicator, tuning.choose_initial_configs(plan, selection, communicator.rank()));
    std::string reason;
    const std::optional<int> failed = prepare_sweeps(*worker_group, reason);
    if (!failed) {
      if (plan.uses_load_balancing) split_by_measured_speed(model, *worker_group);
      if (!is_slowed_by_last_worker(model, *worker_group)) return worker_group;
      const WorkerSpec& excluded = plan.workers.back();
      notes.push_back(fmt::format(
          "device {} ({}) would slow the run, so it gets no cells; list the devices by index to use it anyway",
          excluded.device_index, excluded.name.data()));
      std::erase_if(selection.devices, [&](const Device& device) { return device.index == excluded.device_index; });
      continue;
    }
    if (std::ranges::max(communicator.all_gather(std::vector{tuning.uses_cached_config(*failed) ? 1 : 0})) > 0) {
      tuning.discard_cached_config(*failed);
      continue;
    }
    const WorkerSpec& worker = plan.workers[*failed];
    const std::string failure = fmt::format("device {} ({}) cannot run the {} sweep", worker.device_index,
                                            worker.name.data(), name_of(worker.family));
    if (sweep == Sweep::plain) throw SystemError(fmt::format("{}: {}", failure, reason));
    notes.push_back(fmt::format("{}, so the run uses the plain one: {}", failure, reason.substr(0, reason.find('\n'))));
    sweep = Sweep::plain;
  }
}

}  // namespace halocline
