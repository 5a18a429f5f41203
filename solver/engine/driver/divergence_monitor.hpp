// Detects a state that is not finite or a dt above the stability limit, and says where and when it arose.
#pragma once

#include "engine/runtime/worker_group.hpp"
#include "engine/stepping/schedule.hpp"

namespace halocline {

class DivergenceMonitor {
 public:
  DivergenceMonitor(const Model& model, WorkerGroup& worker_group) : model_(model), worker_group_(worker_group) {}

  // Keeps the faults of `reports` for the next check, whose step does not depend on the devices.
  void record_faults(const std::vector<StepBatchResult>& results);
  // `measures` are those of the current step of `schedule`. Throws Instability.
  void check(const Schedule& schedule, const ReductionValues& reductions);

 private:
  [[nodiscard]] bool has_non_finite_source_output(const Schedule& schedule) const;
  std::string locate_non_finite();

  const Model& model_;
  WorkerGroup& worker_group_;
  bool exceeded_limit_ = false;
  std::optional<Index> last_good_step_;
};

}  // namespace halocline
