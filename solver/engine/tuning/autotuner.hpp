// Chooses the kernel config for a run's next steps, to find a faster one at a bounded cost. It uses no device.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "engine/planning/kernel_config.hpp"

namespace halocline {

// The results of all trials in one class of runs.
struct TuningRecord {
  std::optional<KernelConfig> best;
  std::vector<KernelConfig> rejected;  // slower than another config, or failed to build
  bool operator==(const TuningRecord&) const = default;
};

// The autotuner's interface to a running simulation.
class TuningTarget {
 public:
  struct SwitchCost {
    double build_seconds = 0;   // upper bound
    double switch_seconds = 0;  // upper bound, in either direction
  };

  virtual ~TuningTarget() = default;
  [[nodiscard]] virtual double get_time_seconds() const = 0;
  // The most promising first.
  [[nodiscard]] virtual std::vector<KernelConfig> list_candidates(const KernelConfig& best) const = 0;
  // The cost of switching from the config in use to `kernel_config`.
  [[nodiscard]] virtual SwitchCost estimate_switch_cost(const KernelConfig& kernel_config) const = 0;
  // After it returns false, it must be called again with another config.
  virtual bool switch_kernel(const KernelConfig& kernel_config) = 0;
  virtual void save_record(const TuningRecord& record) = 0;
};

// In a trial, a candidate and the best config run the real steps in alternating measurement intervals.
class Autotuner {
 public:
  Autotuner(TuningTarget& target, const KernelConfig& initial_config, TuningRecord record);

  // Call before each step batch. The run is expected to end after `remaining_steps`, or at `max_seconds` of run time.
  void prepare_batch(double remaining_steps, double max_seconds = std::numeric_limits<double>::infinity());
  // The maximum length of that batch.
  [[nodiscard]] Index get_max_batch_steps() const;
  void record_batch(Index steps, double seconds);

 private:
  struct TimingSample {
    double steps = 0;
    double seconds = 0;
    [[nodiscard]] double get_seconds_per_step() const { return seconds / steps; }
  };
  struct Trial {
    KernelConfig candidate;
    TimingSample interval;
    std::optional<double> reference_seconds_per_step;  // set during the candidate's interval
    int win_count = 0;
    int loss_count = 0;
  };

  void start_trial(double budget_seconds, double remaining_seconds);
  void end_interval(Trial& trial, double budget_seconds);
  void restore_best();
  void end_trial(KernelConfig rejected_config);

  TuningTarget& target_;
  KernelConfig best_;
  TuningRecord record_;
  std::optional<Trial> trial_;
  TimingSample baseline_;  // of the best config
  double elapsed_seconds_ = 0;
  double overhead_seconds_ = 0;
  double next_search_seconds_;
};

}  // namespace halocline
