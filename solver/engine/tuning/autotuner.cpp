#include "engine/tuning/autotuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/error.hpp"

namespace halocline {
namespace {

constexpr double budget_fraction = 0.04;  // the rest of the documented 5% covers estimation errors
constexpr double min_run_seconds = 10;
constexpr double warm_up_seconds = 1;
constexpr double min_interval_seconds = 0.03;

// Worst-case costs, which the budget must cover before a trial starts.
constexpr double cache_write_seconds = 0.05;
constexpr double max_slowdown = 8;

// Thresholds on a candidate's time per step in one round, relative to that of the best config.
constexpr double win_ratio = 0.97;
constexpr double abort_ratio = 1.5;
constexpr int required_win_count = 6;
constexpr int max_loss_count = 1;
constexpr int max_round_count = required_win_count + max_loss_count;

double get_steps_per_pass(const KernelConfig& kernel_config) { return std::max(1, kernel_config.depth.steps); }

}  // namespace

Autotuner::Autotuner(TuningTarget& target, const KernelConfig& initial_config, TuningRecord record)
    : target_(target), best_(initial_config), record_(std::move(record)), next_search_seconds_(warm_up_seconds) {}

void Autotuner::prepare_batch(double remaining_steps, double max_seconds) {
  if (trial_ ? trial_->interval.seconds < min_interval_seconds : elapsed_seconds_ < next_search_seconds_) return;
  const double expected_seconds =
      std::min(max_seconds, elapsed_seconds_ + remaining_steps * baseline_.get_seconds_per_step());
  const double budget_seconds =
      expected_seconds < min_run_seconds ? 0 : budget_fraction * (expected_seconds - overhead_seconds_);
  const double start = target_.get_time_seconds();
  if (trial_) {
    end_interval(*trial_, budget_seconds);
  } else {
    start_trial(budget_seconds, expected_seconds - elapsed_seconds_);
  }
  overhead_seconds_ += target_.get_time_seconds() - start;
}

Index Autotuner::get_max_batch_steps() const {
  if (!trial_) return std::numeric_limits<int>::max();
  // An interval starts with a single pass, since the candidate's speed is unknown.
  const TimingSample& interval = trial_->interval;
  const double pass = get_steps_per_pass(trial_->reference_seconds_per_step ? trial_->candidate : best_);
  const double passes =
      interval.seconds > 0
          ? std::ceil((min_interval_seconds - interval.seconds) / interval.get_seconds_per_step() / pass)
          : 1;
  return static_cast<Index>(pass * std::max(1.0, passes));
}

void Autotuner::record_batch(Index steps, double seconds) {
  const auto add_to = [&](TimingSample& sample) {
    sample = {sample.steps + static_cast<double>(steps), sample.seconds + seconds};
  };
  elapsed_seconds_ += seconds;
  if (trial_) add_to(trial_->interval);
  if (trial_ && trial_->reference_seconds_per_step) {
    overhead_seconds_ += std::max(0.0, seconds - static_cast<double>(steps) * baseline_.get_seconds_per_step());
  } else {
    add_to(baseline_);
  }
}

void Autotuner::start_trial(double budget_seconds, double remaining_seconds) {
  for (const KernelConfig& candidate :
       budget_seconds > overhead_seconds_ ? target_.list_candidates(best_) : std::vector<KernelConfig>{}) {
    if (candidate == best_ || std::ranges::contains(record_.rejected, candidate)) continue;
    const TuningTarget::SwitchCost cost = target_.estimate_switch_cost(candidate);
    const double pass =
        baseline_.get_seconds_per_step() * std::max(get_steps_per_pass(best_), get_steps_per_pass(candidate));
    const double interval_seconds = min_interval_seconds + pass;
    // Only the last round can exceed `abort_ratio`.
    const double max_overhead_seconds =
        cost.build_seconds + cache_write_seconds + min_interval_seconds + max_slowdown * pass +
        max_round_count * (2 * cost.switch_seconds + (abort_ratio - 1) * interval_seconds);
    if (overhead_seconds_ + max_overhead_seconds > budget_seconds ||
        max_overhead_seconds + 2 * max_round_count * interval_seconds > remaining_seconds)
      continue;
    trial_ = Trial{candidate, {}, {}};
    return;
  }
  next_search_seconds_ = 2 * elapsed_seconds_;  // exponential backoff, since listing candidates also takes time
}

void Autotuner::end_interval(Trial& trial, double budget_seconds) {
  const TimingSample interval = std::exchange(trial.interval, {});
  if (!trial.reference_seconds_per_step) {
    trial.reference_seconds_per_step = interval.get_seconds_per_step();
    if (overhead_seconds_ > budget_seconds) {
      trial_.reset();
    } else if (!target_.switch_kernel(trial.candidate)) {
      restore_best();
      end_trial(trial.candidate);
    }
    return;
  }

  const double ratio = interval.get_seconds_per_step() / *trial.reference_seconds_per_step;
  trial.reference_seconds_per_step.reset();
  ++(ratio < win_ratio ? trial.win_count : trial.loss_count);
  if (trial.win_count == required_win_count) {
    baseline_ = interval;
    record_.best = trial.candidate;
    end_trial(std::exchange(best_, trial.candidate));
    return;
  }
  restore_best();
  if (trial.loss_count > max_loss_count || ratio > abort_ratio) end_trial(trial.candidate);
}

void Autotuner::restore_best() {
  if (target_.switch_kernel(best_)) return;
  throw SystemError(fmt::format("cannot restore kernel {} after an autotuning trial; resume with HALOCLINE_TUNING=off",
                                name_of(best_.kernel)));
}

void Autotuner::end_trial(KernelConfig rejected_config) {
  trial_.reset();
  record_.rejected.push_back(rejected_config);
  target_.save_record(record_);
}

}  // namespace halocline
