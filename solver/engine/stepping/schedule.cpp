#include "engine/stepping/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/abi.hpp"
#include "engine/stepping/forcing_set.hpp"
#include "problem/limits.hpp"

namespace halocline {
namespace {

constexpr double rounding = 1e-12;
constexpr Index unreachable_step = 2 * limits::count;

// Equal steps are preferred to variable ones while they number no more than this, or twice the stable ones.
constexpr Index max_refined_step_count = 1024;
// The errors of a run that is given as a count of steps are measured against a duration of at least this many. A first
// order method cannot integrate a ramp accurately in fewer, however short they are.
constexpr Index min_horizon_step_count = 4096;
// Where the plugin sets no limit, as in a dry domain, a step is at most this fraction of the run.
constexpr double max_unlimited_fraction = 1e-3;

// Steps are repeated if they end above the limit, or above this multiple of the fraction of it that cfl asks for.
constexpr double max_cfl_excess = 1.5;
constexpr Interval retry_fractions{1.0 / 16, 0.9};

double to_double(Index count) { return static_cast<double>(count); }
bool is_whole(double ratio) { return std::abs(ratio - std::round(ratio)) <= rounding * ratio; }
// Rounding adds no step.
Index round_up_step_count(double ratio) {
  return static_cast<Index>(
      std::min(to_double(unreachable_step), is_whole(ratio) ? std::round(ratio) : std::ceil(ratio)));
}
Index get_next_multiple(Index step, Index interval) { return (step / interval + 1) * interval; }

}  // namespace

Schedule::Schedule(const Model& model, double limit)
    : model_(&model),
      settings_(&model.problem.time),
      snapshot_interval_(model.problem.output.every),
      forcings_(std::make_shared<ForcingSet>(model)),
      dt_(settings_->dt.value_or(0)),
      limit_(limit) {
  if (const auto error_message = check_time_step(limit)) throw InputError(settings_->dt_where, *error_message);
  plan_steps();
  if (last_step() > limits::count) {
    throw InputError(settings_->dt_where,
                     fmt::format("dt = {:g} needs more than the limit of {:g} steps; check the units "
                                 "of the parameters and of time.end",
                                 dt_, to_double(limits::count)));
  }
  first_dt_ = dt_;
  diagnostics_steps_ = model.problem.output.diagnostics_steps.value_or(choose_diagnostics_steps());
}

Schedule::Schedule(const Model& model, const Checkpoint& saved)
    : model_(&model),
      settings_(&model.problem.time),
      snapshot_interval_(model.problem.output.every),
      forcings_(std::make_shared<ForcingSet>(model)),
      step_(static_cast<Index>(saved.number("step"))),
      dt_(saved.number("dt")),
      first_dt_(saved.number("first_dt")),
      limit_(saved.number("limit")),
      diagnostics_steps_(
          model.problem.output.diagnostics_steps.value_or(static_cast<Index>(saved.number("diagnostics_steps")))),
      snapshot_count_(static_cast<Index>(saved.number("earlier_snapshots"))),
      base_step_(static_cast<Index>(saved.number("base_step"))),
      base_time_(saved.number("base_time")),
      target_step_(static_cast<Index>(saved.number("landing_step"))),
      target_time_(saved.number("landing_time")) {
  const double given_dt = saved.number("given_dt");
  is_variable_ = saved.find_number("is_variable").value_or(model.limit.varies && given_dt == 0) != 0;
  is_given_dt_changed_ = settings_->dt && (is_variable_ || (*settings_->dt != given_dt && *settings_->dt != dt_));
  if (settings_->steps ? *settings_->steps < step_ : *settings_->end < get_time(step_) - dt_) {
    throw InputError(settings_->dt_where, fmt::format("the run has already reached step {} and t = {:g}; end it later "
                                                      "than that",
                                                      step_, get_time(step_)));
  }
  if (!is_variable_) set_final_target();
}

void Schedule::apply_settings(double limit) {
  if (is_at_end() || !(limit > 0)) return;
  // A limit that differs by rounding alone, as on another vendor's device, must not change the steps.
  constexpr double tolerance = 1e-6;
  if (!model_->limit.varies && !(std::abs(limit - limit_) <= tolerance * limit)) limit_ = limit;
  const bool is_suitable = settings_->dt ? !is_given_dt_changed_
                                         : (is_variable_ ? target_step_ > base_step_ : !model_->limit.is_adaptive) &&
                                               dt_ <= get_stable_dt() * (1 + tolerance) && is_forcing_resolved();
  if (is_suitable) return;
  if (!std::isinf(limit)) limit_ = limit;
  notes_.clear();
  plan_steps();
  notes_.push_back(fmt::format("the steps are planned anew from the checkpoint on, with dt = {:g}", dt_));
}

std::map<std::string, double> Schedule::save() const {
  return {{"step", to_double(step_)},
          {"dt", dt_},
          {"given_dt", settings_->dt.value_or(0)},
          {"is_variable", is_variable_ ? 1 : 0},
          {"first_dt", first_dt_},
          {"limit", limit_},
          {"diagnostics_steps", to_double(diagnostics_steps_)},
          {"earlier_snapshots", to_double(snapshot_count_)},
          {"base_step", to_double(base_step_)},
          {"base_time", base_time_},
          {"landing_step", to_double(target_step_)},
          {"landing_time", target_time_}};
}

double Schedule::get_stable_dt() const {
  if (!std::isinf(limit_) || settings_->max_dt) {
    return std::min(settings_->cfl * limit_, settings_->max_dt.value_or(INFINITY));
  }
  return settings_->end > 0 ? max_unlimited_fraction * *settings_->end : 1;
}

void Schedule::plan_steps() {
  if (!settings_->dt && !settings_->max_dt && !model_->limit.varies && std::isinf(limit_)) {
    throw InputError(settings_->dt_where, "the plugin sets no limit on the time step; give time.dt or time.max_dt");
  }
  base_time_ = get_time(step_);
  base_step_ = step_;
  is_variable_ = model_->limit.is_adaptive;
  if (!is_variable_) {
    choose_fixed_dt();
    is_variable_ = !settings_->dt && !refine_fixed_dt();
  }
  if (!is_variable_) return;
  target_step_ = unreachable_step;
  adapt(limit_);
}

void Schedule::choose_fixed_dt() {
  dt_ = settings_->dt ? *settings_->dt : get_stable_dt();
  const double duration = settings_->end.value_or(0) - base_time_;
  if (duration > 0 && !(settings_->dt && is_whole(duration / dt_))) {
    Index steps = round_up_step_count(duration / dt_);
    if (!settings_->dt && snapshot_interval_ && is_whole(duration / *snapshot_interval_)) {
      steps = round_up(steps, round_up_step_count(duration / *snapshot_interval_));
    }
    dt_ = duration / to_double(steps);
    if (settings_->dt) {
      notes_.push_back(
          fmt::format("dt = {} does not divide the end time, so it is shortened to {}", *settings_->dt, dt_));
    }
  }
  set_final_target();
}

// Halves dt until equal steps resolve the forcing. Returns false if that would take too many.
bool Schedule::refine_fixed_dt() {
  const Index max_count = settings_->end ? std::max(2 * (target_step_ - base_step_), max_refined_step_count) : 0;
  while (!is_forcing_resolved()) {
    if (2 * (target_step_ - base_step_) > max_count) return false;
    dt_ /= 2;
    target_step_ = 2 * target_step_ - base_step_;
  }
  return true;
}

double Schedule::get_horizon() const {
  if (settings_->end) return *settings_->end;
  const double duration = to_double(std::max(*settings_->steps - base_step_, min_horizon_step_count)) * get_stable_dt();
  return std::exp2(std::ceil(std::log2(base_time_ + duration)));  // rounded, so that it seldom changes
}

// For the steps from the base to the landing step.
bool Schedule::is_forcing_resolved() const {
  Index count = target_step_ - base_step_;
  if (!is_variable_ && settings_->steps && count > 0) count = std::max(count, min_horizon_step_count);
  return forcings_->is_resolved({base_time_, dt_, count}, get_horizon());
}

void Schedule::set_final_target() {
  const double ratio = settings_->end ? (*settings_->end - base_time_) / dt_ : 0;
  target_step_ = settings_->steps.value_or(base_step_ + round_up_step_count(ratio));
  const bool exactly = settings_->end && is_whole(ratio);
  target_time_ = exactly ? *settings_->end : base_time_ + to_double(target_step_ - base_step_) * dt_;
  if (settings_->end && !exactly) {
    notes_.push_back(
        fmt::format("the stored dt does not divide the new end time, so the run ends at t = {}", target_time_));
  }
}

void Schedule::adapt(double limit, double max_dt) {
  const double target = get_next_output_time();
  base_time_ = get_time(step_);
  base_step_ = step_;
  if (!std::isinf(limit)) limit_ = limit;
  StepBlock block{base_time_, std::min(get_stable_dt(), max_dt)};
  const double duration = std::max(0.0, target - base_time_);
  block.count = round_up_step_count(duration / block.dt);
  if (block.count > 0 && block.count < unreachable_step) block.dt = duration / to_double(block.count);

  const Index max_count =
      model_->limit.is_adaptive ? get_next_multiple(step_, settings_->adapt_steps) - step_ : unreachable_step;
  const StepBlock refined = forcings_->refine(block, max_count, get_horizon());
  dt_ = refined.dt;
  target_step_ = step_ + refined.count;
  const bool reaches_target = to_double(refined.count) == to_double(block.count) * (block.dt / refined.dt);
  target_time_ = reaches_target ? target : refined.get_time(refined.count);
}

std::optional<double> Schedule::get_retry_dt(double final_limit) const {
  if (!model_->limit.is_adaptive ||
      dt_ <= std::min(1.0, max_cfl_excess * settings_->cfl) * final_limit * (1 + rounding)) {
    return std::nullopt;
  }
  // A failure that remains at the shortest dt is not the step's fault, and is reported as it is.
  if (dt_ <= rounding * std::max(get_time(step_), rounding * get_stable_dt())) return std::nullopt;
  const double fraction = final_limit > 0 ? settings_->cfl * final_limit / dt_ : 0;
  return dt_ * std::clamp(fraction, retry_fractions.low, retry_fractions.high);
}

double Schedule::get_remaining_time() const {
  return settings_->end ? std::max(0.0, *settings_->end - get_time(step_))
                        : to_double(*settings_->steps - step_) * (is_variable_ ? get_stable_dt() : dt_);
}

bool Schedule::has_future_forcing() const {
  const double remaining_time = get_remaining_time();
  return remaining_time > 0 && (model_->problem.plugin.merge_usage(HookPhase::stepping).time ||
                                forcings_->changes_during({get_time(step_), get_time(step_) + remaining_time}));
}

std::optional<std::string> Schedule::check_time_step(double limit) const {
  if (!(limit > 0))
    return fmt::format(
        "the plugin's stability limit is {}, not positive; check the signs and sizes of the parameters and the state{}",
        limit, model_->problem.precision == Precision::single ? float_range_advice : "");
  if (model_->limit.is_adaptive) {
    if (settings_->cfl * limit > rounding * get_time(step_)) return std::nullopt;
    return fmt::format("the stability limit has collapsed to {:g}; lower time.cfl, or check the plugin", limit);
  }
  const double tolerance =
      model_->problem.precision == Precision::single ? HC_FLOAT_LIMIT_TOLERANCE : HC_DOUBLE_LIMIT_TOLERANCE;
  if (dt_ <= limit * (1 + tolerance)) return std::nullopt;
  return fmt::format("dt = {:g} is above the stability limit of {:g}; lower time.dt, or set it to auto", dt_, limit);
}

double Schedule::get_time(Index step) const {
  // With a fixed dt, the end must not matter, so that an extended run equals one that was long from the start.
  return is_variable_ && step == target_step_ && step > 0 ? target_time_
                                                          : base_time_ + to_double(step - base_step_) * dt_;
}

double Schedule::get_output_time(Index step) const {
  if (step == target_step_) return target_time_;
  const double time = get_time(step);
  return snapshot_interval_ && is_whole(time / *snapshot_interval_)
             ? std::round(time / *snapshot_interval_) * *snapshot_interval_
             : time;
}

double Schedule::get_limit_fraction() const { return std::isinf(limit_) ? 0.5 : dt_ / limit_; }

Index Schedule::last_step() const {
  if (!is_variable_) return target_step_;
  if (settings_->steps) return *settings_->steps;
  return is_at_end() ? step_ : step_ + round_up_step_count(get_remaining_time() / get_stable_dt());
}

bool Schedule::is_at_end() const {
  if (!is_variable_) return step_ >= target_step_;
  return settings_->steps ? step_ >= *settings_->steps : get_time(step_) >= *settings_->end;
}

std::optional<Index> Schedule::snapshot() const {
  if (!snapshot_interval_) return std::nullopt;
  const bool due = step_ == 0 || (is_variable_ ? is_whole(get_time(step_) / *snapshot_interval_)
                                               : get_next_snapshot_step(step_ - 1) == step_);
  return due ? std::optional(snapshot_count_) : std::nullopt;
}

bool Schedule::is_steady_test_due(Index step) const {
  return settings_->steady_tolerance && step > 0 && step % settings_->steady_steps == 0;
}

bool Schedule::is_adaptation_due() const {
  if (!is_variable_ || step_ == base_step_) return false;
  return (model_->limit.is_adaptive && step_ % settings_->adapt_steps == 0) || step_ >= target_step_ ||
         target_time_ > get_next_output_time();
}

Index Schedule::get_next_event_step() const {
  Index stop = std::min(
      {target_step_, get_next_multiple(step_, diagnostics_steps_), settings_->steps.value_or(unreachable_step)});
  if (model_->limit.is_adaptive) {
    stop = std::min(stop, get_next_multiple(step_, settings_->adapt_steps));
  } else if (snapshot_interval_ && !is_variable_) {
    stop = std::min(stop, get_next_snapshot_step(step_));
  }
  // The test compares a step with the one before.
  if (settings_->steady_tolerance)
    stop = std::min(stop, std::max(step_ + 1, get_next_multiple(step_, settings_->steady_steps) - 1));
  return stop;
}

void Schedule::move_to(Index step) {
  if (step > step_ && snapshot()) ++snapshot_count_;
  step_ = step;
}

double Schedule::get_next_output_time() const {
  const double end = settings_->end.value_or(INFINITY);
  if (!snapshot_interval_) return end;
  const double passed = get_time(step_) / *snapshot_interval_;
  const double next = ((is_whole(passed) ? std::round(passed) : std::floor(passed)) + 1) * *snapshot_interval_;
  return next < end * (1 - rounding) ? next : end;
}

// The step nearest to the first multiple of `every` that is not nearest to an earlier step.
Index Schedule::get_next_snapshot_step(Index after) const {
  const auto get_nearest_step = [&](double multiple) {
    return base_step_ + static_cast<Index>(std::min(to_double(unreachable_step),
                                                    std::round((multiple * *snapshot_interval_ - base_time_) / dt_)));
  };
  if (*snapshot_interval_ <= dt_) return after + 1;
  double multiple = std::floor(get_time(after) / *snapshot_interval_);
  while (get_nearest_step(multiple) <= after) ++multiple;
  return multiple * *snapshot_interval_ <= target_time_ * (1 + rounding) ? get_nearest_step(multiple)
                                                                         : unreachable_step;
}

// About 200 rows. But a row costs a pass over memory, as several fused steps do, so a large grid gets fewer.
// The multiples are ones that the usual fusion depths divide.
Index Schedule::choose_diagnostics_steps() const {
  const Grid& grid = model_->problem.grid;
  const Index sparse = model_->limit.is_adaptive ? 24 : std::array{3072, 480, 96}.at(grid.dims - 1);
  const Index steps = std::max(last_step() / 200, std::min(sparse, grid.cell_count() / 8192));
  const Index unit = steps >= 1536 ? 1536 : steps >= 48 ? 48 : steps >= 12 ? 12 : 1;
  return std::max<Index>(1, steps / unit * unit);
}

}  // namespace halocline
