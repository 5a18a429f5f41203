// Connects the autotuner, its search space and its cache to a run.
#pragma once

#include <filesystem>
#include <map>

#include "common/stopwatch.hpp"
#include "engine/runtime/worker_group.hpp"
#include "engine/stepping/schedule.hpp"
#include "engine/tuning/autotuner.hpp"

namespace halocline {

class TuningSession : private TuningTarget {
 public:
  // An empty `directory` disables tuning.
  TuningSession(const Model& model, std::filesystem::path directory);

  // The initial configs of this rank's workers, by worker index: the cached best, or else the cost model's choice.
  std::map<int, KernelConfig> choose_initial_configs(const Decomposition& decomposition, const Selection& selection,
                                                     int rank);
  [[nodiscard]] bool uses_cached_config(int worker_index) const;
  // Call on all ranks if that worker's cached config has failed. `choose_initial_configs` then ignores all cached
  // configs.
  void discard_cached_config(int worker_index);

  // Call before each step batch; it may switch the kernel config. Returns the maximum length of the batch.
  Index prepare_batch(WorkerGroup& worker_group, const Schedule& schedule);
  void record_batch(Index steps, double seconds);

 private:
  struct WorkerState {
    Device device;
    KernelConfig default_config;  // the cost model's choice
    Range slices;
    std::filesystem::path file;
    TuningRecord record;
    bool starts_from_cache = false;
  };

  [[nodiscard]] double get_time_seconds() const override { return stopwatch_.seconds(); }
  [[nodiscard]] std::vector<KernelConfig> list_candidates(const KernelConfig& best) const override;
  [[nodiscard]] SwitchCost estimate_switch_cost(const KernelConfig& kernel_config) const override;
  bool switch_kernel(const KernelConfig& kernel_config) override;
  void save_record(const TuningRecord& record) override;

  const Model& model_;
  std::filesystem::path directory_;
  bool uses_cached_configs_ = true;
  std::map<int, WorkerState> worker_states_;  // by worker index
  WorkerGroup* worker_group_ = nullptr;
  std::optional<Autotuner> tuner_;  // only in a run with one worker
  Stopwatch stopwatch_;
};

}  // namespace halocline
