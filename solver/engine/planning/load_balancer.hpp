// Measures each worker's compute time, and decides when repartitioning reduces the step time.
#pragma once

#include <optional>
#include <vector>

#include "engine/planning/decomposition.hpp"

namespace halocline {

// The slices per second of each worker, which computed for `busy_seconds` out of `elapsed_seconds`.
std::vector<double> compute_speeds(const Decomposition& decomposition, const std::vector<double>& busy_seconds,
                                   double elapsed_seconds);

// Whether `use = all` selected a last device that has under 5% of a large grid and whose memory is not needed.
bool can_exclude_last_worker(const Model& model, const Decomposition& decomposition);
// Whether the other workers, given that device's slices, would take at least 5% less than `elapsed_seconds`.
bool is_faster_without_last_worker(const Decomposition& decomposition, const std::vector<double>& busy_seconds,
                                   double elapsed_seconds);

class LoadBalancer {
 public:
  // Accumulates the times of one step batch. Once per rebalance interval, it may return a better partition.
  std::optional<std::vector<Range>> record_batch(const Model& model, const Decomposition& decomposition,
                                                 const std::vector<double>& busy_seconds, double elapsed_seconds);
  // Records the duration of a repartitioning, which may lengthen the rebalance interval.
  void record_repartition(double seconds);

 private:
  std::vector<double> busy_seconds_;
  double elapsed_seconds_ = 0;
  double rebalance_interval_seconds_ = 0.5;
};

}  // namespace halocline
