#include "engine/simulation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/stopwatch.hpp"
#include "engine/driver/divergence_monitor.hpp"
#include "engine/driver/dry_run.hpp"
#include "engine/driver/initial_state.hpp"
#include "engine/driver/probe_rows.hpp"
#include "engine/driver/rounding_monitor.hpp"
#include "engine/driver/step_batches.hpp"
#include "engine/driver/worker_setup.hpp"
#include "engine/planning/load_balancer.hpp"
#include "engine/stepping/steady_state.hpp"

namespace halocline {
namespace {

using Scope = ReductionValues::Scope;

constexpr double target_batch_seconds = 0.25;
constexpr Index max_batch_passes = 2048;
constexpr Index max_retried_steps = 384;
constexpr Index max_batch_values = 2 * initial_buffer_capacity;  // time table entries and probe samples

}  // namespace

class Simulation::Driver {
 public:
  Driver(const Problem& problem, const Selection& selection, Communicator& communicator, const Checkpoint* resumed,
         const std::filesystem::path& tuning_directory)
      : model(problem),
        tuning(model, tuning_directory),
        worker_group(create_worker_group(model, selection, communicator, tuning)),
        schedule(load_state(model, *worker_group, resumed)),
        rounding(model, *worker_group, schedule, resumed),
        communicator_(communicator) {
    if (resumed != nullptr) change_rate = resumed->number("change_rate");
  }

  Progress advance(Index last_step) {
    if (!std::exchange(has_started_, true)) return accept(take_steps(0));
    if (get_termination() != Progress::TerminationReason::running || schedule.step() >= last_step)
      return {{}, {}, {}, get_termination()};
    if (schedule.is_adaptation_due()) adapt(model.limit.is_adaptive ? reductions_.values[HC_LIMIT] : INFINITY);
    const Index max_count = tuning.prepare_batch(*worker_group, schedule);
    while (true) {
      const Index step = schedule.step();
      const Index stop = std::min({schedule.get_next_event_step(), last_step, rounding.get_next_check_step(step)});
      const Attempt attempt = take_steps(std::min(stop - step, get_max_batch_steps(max_count)));
      const std::optional<double> retry_dt = get_retry_dt(attempt);
      if (!retry_dt) return accept(attempt);
      worker_group->for_each_worker([](Worker& worker, int /*worker_index*/) { worker.restore_backup(); });
      adapt(INFINITY, *retry_dt);
    }
  }

  Row compute_diagnostics() {
    if (reductions_.values.size() <= HC_FIRST_DIAGNOSTIC) {
      reductions_ =
          combine_reductions(model, worker_group->advance(create_reduction_batch(
                                        model, schedule.get_time(schedule.step()), schedule.dt(), Scope::all)));
      divergence_.check(schedule, reductions_);
    }
    Row row{schedule.step(), schedule.get_output_time(schedule.step()), {}};
    for (int quantity = HC_FIRST_DIAGNOSTIC; quantity < ReductionValues::get_diagnostics_end(model); ++quantity) {
      const double volume = ReductionValues::is_sum(model, quantity) ? model.problem.grid.cell_volume() : 1;
      row.values.push_back(reductions_.values[quantity] * volume);
    }
    return row;
  }

  const Model model;
  TuningSession tuning;
  const std::unique_ptr<WorkerGroup> worker_group;
  Schedule schedule;
  RoundingMonitor rounding;
  double seconds = 0;
  double change_rate = INFINITY;  // at this step, if it passed the test for a steady state

 private:
  [[nodiscard]] bool is_steady() const { return change_rate <= model.problem.time.steady_tolerance.value_or(-1); }

  [[nodiscard]] Progress::TerminationReason get_termination() const {
    return is_steady()            ? Progress::TerminationReason::steady
           : schedule.is_at_end() ? Progress::TerminationReason::end
                                  : Progress::TerminationReason::running;
  }

  // Steps that the workers have taken, and that the schedule has not yet moved past.
  struct Attempt {
    StepBatch batch;
    std::vector<StepBatchResult> results;
    ReductionValues reductions;
  };

  // Whole passes, and few enough to bound the memory and the time until `advance` returns. Steps that may have to be
  // repeated end at fixed multiples instead, since the results must not depend on the timing.
  [[nodiscard]] Index get_max_batch_steps(Index tuner_max_count) const {
    const Index values_per_step = model.get_time_column_count() * model.stages.count() +
                                  std::ssize(model.points.probe_cells) * std::ssize(model.problem.fields) + 1;
    if (model.limit.is_adaptive) {
      const Index interval = std::clamp<Index>(max_batch_values / values_per_step, 1, max_retried_steps);
      return interval - schedule.step() % model.problem.time.adapt_steps % interval;
    }
    const Index per_pass = std::max(1, worker_group->plan().depth.steps);
    const Index passes = std::clamp<Index>(
        std::llround(target_batch_seconds / (step_seconds_ * static_cast<double>(per_pass))), 1, max_batch_passes);
    return std::min(tuner_max_count,
                    per_pass * std::min(passes, std::max<Index>(1, max_batch_values / values_per_step / per_pass)));
  }

  [[nodiscard]] TimeTable create_time_table(Index steps) const {
    return halocline::create_time_table(model, schedule, steps);
  }

  Attempt take_steps(Index steps) {
    const Index first = schedule.step();
    Schedule after = schedule;
    after.move_to(first + steps);
    const bool is_check_due = steps == 0 || after.is_diagnostics_due() || after.is_at_end() || after.snapshot() ||
                              after.is_steady_test_due(after.step()) ||
                              after.step() == rounding.get_next_check_step(first);
    StepBatch batch{steps,
                    create_time_table(steps),
                    {},
                    is_check_due              ? Scope::all
                    : model.limit.is_adaptive ? Scope::limit
                                              : Scope::nothing};
    if (!model.problem.probes.empty()) {
      const Index interval = model.problem.output.probe_steps;
      for (Index step = round_up(first + (steps > 0 ? 1 : 0), interval); step <= first + steps; step += interval) {
        batch.probe_steps.push_back(step - first);
      }
    }
    std::vector<StepBatchResult> results = worker_group->advance(batch);
    ReductionValues reductions = combine_reductions(model, results);
    return {std::move(batch), std::move(results), std::move(reductions)};
  }

  [[nodiscard]] std::optional<double> get_retry_dt(const Attempt& attempt) const {
    if (!model.limit.is_adaptive) return std::nullopt;
    const std::vector<double>& values = attempt.reductions.values;
    return schedule.get_retry_dt(std::isnan(values[HC_NON_FINITE]) ? NAN : values[HC_LIMIT]);
  }

  Progress accept(const Attempt& attempt) {
    const auto& [batch, results, reductions] = attempt;
    const Index first = schedule.step();
    schedule.move_to(first + batch.steps);
    reductions_ = reductions;
    divergence_.record_faults(results);
    if (batch.scope != Scope::nothing) divergence_.check(schedule, reductions_);
    if (batch.steps > 0) {
      test_steadiness();
      if (get_termination() != Progress::TerminationReason::running ||
          schedule.step() == rounding.get_next_check_step(first)) {
        check_rounding();
      }
      balance_load(results, batch.steps);
      tuning.record_batch(batch.steps, results[0].seconds);
    }

    const bool is_row_due = schedule.is_diagnostics_due() || get_termination() != Progress::TerminationReason::running;
    Progress progress{
        {}, is_row_due ? std::optional(compute_diagnostics()) : std::nullopt, schedule.snapshot(), get_termination()};
    for (const Index offset : batch.probe_steps) {
      progress.probes.push_back({first + offset, schedule.get_output_time(first + offset), {}});
    }
    interpolate_probes(model, results, progress.probes);
    return progress;
  }

  [[nodiscard]] SteadyTest get_steady_test() const {
    return {*model.problem.time.steady_tolerance, schedule.dt(), schedule.get_time(schedule.step()),
            schedule.get_remaining_time()};
  }

  void test_steadiness() {
    change_rate = INFINITY;
    if (!schedule.is_steady_test_due(schedule.step())) return;
    const std::vector<FieldChange> changes = reductions_.get_field_changes(model);
    if (!get_steady_test().is_satisfied(changes) || schedule.has_future_forcing()) return;
    change_rate = std::ranges::max(changes, {}, &FieldChange::step_change).step_change / schedule.dt();
  }

  // A steady state stands for the rest of the run, so the increments that those steps would lose count too.
  void check_rounding() {
    const double future_step_count = is_steady() ? get_steady_test().get_extrapolation_time() / schedule.dt() : 0;
    if (const auto message = rounding.check(schedule, future_step_count))
      throw InstabilityError(*message, std::nullopt);
  }

  // All ranks have the same results, so they choose the same slices.
  void balance_load(const std::vector<StepBatchResult>& results, Index steps) {
    step_seconds_ =
        std::max(1e-9, std::ranges::max(results, {}, &StepBatchResult::seconds).seconds / static_cast<double>(steps));
    if (!worker_group->plan().uses_load_balancing) return;
    const auto new_slices = balancer_.record_batch(model, worker_group->plan(), get_busy_seconds(results),
                                                   step_seconds_ * static_cast<double>(steps));
    if (!new_slices || schedule.is_at_end()) return;
    const Stopwatch stopwatch;
    worker_group->repartition(*new_slices);
    balancer_.record_repartition(std::ranges::max(communicator_.all_gather(std::vector{stopwatch.seconds()})));
  }

  void adapt(double limit, double max_dt = INFINITY) {
    const std::optional<TimeTable> before =
        model.problem.plugin.history ? std::optional(create_time_table(0)) : std::nullopt;
    schedule.adapt(limit, max_dt);
    if (before) convert_history(model, *worker_group, *before, create_time_table(0));
  }

  Communicator& communicator_;
  DivergenceMonitor divergence_{model, *worker_group};
  bool has_started_ = false;
  ReductionValues reductions_;  // at this step
  double step_seconds_ = INFINITY;
  LoadBalancer balancer_;
};

Simulation::Simulation(const Problem& problem, const Selection& selection, Communicator& communicator,
                       const Checkpoint* resumed, const std::filesystem::path& tuning_directory)
    : driver_(std::make_unique<Driver>(problem, selection, communicator, resumed, tuning_directory)) {}

Simulation::~Simulation() = default;

Progress Simulation::advance(Index last_step) {
  const Stopwatch stopwatch;
  Progress progress = driver_->advance(last_step);
  driver_->seconds += stopwatch.seconds();
  return progress;
}

Row Simulation::compute_diagnostics() { return driver_->compute_diagnostics(); }
Index Simulation::step() const { return driver_->schedule.step(); }
double Simulation::time() const { return driver_->schedule.get_output_time(step()); }
RunEstimate Simulation::get_estimate() const {
  RunEstimate estimate = create_run_estimate(driver_->model, driver_->worker_group->plan(), driver_->schedule);
  if (driver_->rounding.is_unavailable()) {
    estimate.notes.emplace_back("float rounding is not checked, since a device or the plugin cannot compute in double");
  }
  return estimate;
}
double Simulation::stepping_seconds() const { return driver_->seconds; }
int Simulation::channels() const { return driver_->model.channel_count; }

void Simulation::repartition(const std::vector<double>& shares) {
  WorkerGroup& worker_group = *driver_->worker_group;
  worker_group.repartition(
      move_boundaries_towards(worker_group.plan().slices, worker_group.plan().split(driver_->model, shares)));
}

std::vector<std::string> Simulation::get_diagnostic_columns() const {
  std::vector<std::string> columns{"energy"};
  for (const Declaration* diagnostic : driver_->model.diagnostics) columns.push_back(diagnostic->name);
  return columns;
}

std::vector<std::string> Simulation::get_probe_columns() const { return halocline::get_probe_columns(driver_->model); }

void Simulation::read(const std::string& name, const FieldSink& sink) {
  driver_->worker_group->read(select_output(driver_->model, name), sink);
}

std::vector<Simulation::StateArray> Simulation::list_state_arrays() const {
  std::vector<StateArray> arrays;
  for (const Field& field : driver_->model.problem.fields) {
    arrays.push_back({field.name, field.is_output && !select_output(driver_->model, field.name).is_derived});
  }
  return arrays;
}

std::map<std::string, double> Simulation::get_state_numbers() const {
  std::map<std::string, double> numbers = driver_->schedule.save();
  numbers["change_rate"] = driver_->change_rate;
  driver_->rounding.save(numbers);
  return numbers;
}

void Simulation::read_state(const std::string& name, const FieldSink& sink) {
  driver_->worker_group->read({driver_->model.fields.find_variable(name)}, sink);
}

}  // namespace halocline
