// Watches a float run for lost increments, underflow and drift, by repeating sampled steps in double.
#pragma once

#include "engine/runtime/worker_group.hpp"
#include "engine/stepping/rounding_estimate.hpp"
#include "engine/stepping/schedule.hpp"

namespace halocline {

class RoundingMonitor {
 public:
  // `worker_group` holds the state at the schedule's present step. `resumed` may be null.
  RoundingMonitor(const Model& model, WorkerGroup& worker_group, const Schedule& schedule, const Checkpoint* resumed);

  // The first step after `step` at which `check` is due. It depends on neither the devices nor the output settings.
  [[nodiscard]] Index get_next_check_step(Index step) const;

  // Returns the error message if a field's estimated error is too large. `future_step_count` also counts what the
  // present errors would add in that many further steps.
  std::optional<std::string> check(const Schedule& schedule, double future_step_count);

  // Whether the check is off because a device or the plugin cannot compute in double.
  [[nodiscard]] bool is_unavailable() const { return is_unavailable_; }

  void save(std::map<std::string, double>& numbers) const;

 private:
  std::vector<double> sample_step(const Schedule& schedule, SamplePrecision precision);
  [[nodiscard]] bool may_underflow(const Schedule& schedule, const std::vector<double>& samples) const;
  [[nodiscard]] std::string get_state_name(int field, const std::string& name) const;

  const Model& model_;
  WorkerGroup& worker_group_;
  std::vector<Index> cells_;                 // sorted flat indices; empty if the monitor is off
  std::vector<RoundingEstimate> estimates_;  // per prognostic field
  Index checked_step_ = 0;
  bool is_unavailable_ = false;
};

}  // namespace halocline
