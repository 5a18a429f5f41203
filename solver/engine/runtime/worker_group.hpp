// This rank's workers on their threads, connected to each other and to the workers of other ranks.
#pragma once

#include "engine/comm/communicator.hpp"
#include "engine/comm/thread_pool.hpp"
#include "engine/planning/decomposition.hpp"
#include "engine/runtime/worker.hpp"

namespace halocline {

const Device& find_device(const WorkerSpec& spec, const Selection& selection);

// Runs `task`, and converts an OpenCL error to a SystemError that names the device.
void run_on_device(const WorkerSpec& spec, const std::function<void()>& task);

std::vector<double> get_busy_seconds(const std::vector<StepBatchResult>& results);

// All ranks must call its non-const functions together. A worker index counts the workers of all ranks.
class WorkerGroup {
 public:
  // Builds the auxiliary kernels and allocates the arrays. `kernel_configs` has this rank's workers, by index.
  WorkerGroup(const Model& model, Decomposition decomposition, const Selection& selection, Communicator& communicator,
              const std::map<int, KernelConfig>& kernel_configs);

  [[nodiscard]] const Decomposition& plan() const { return decomposition_; }

  // Runs `task` for each of this rank's workers, on that worker's thread.
  void for_each_worker(const std::function<void(Worker& worker, int worker_index)>& task);

  // The same, and returns the results of all ranks' workers, by index. Threads cannot share a vector<bool>, so `task`
  // must not return bool.
  template <typename Task, typename Result = std::invoke_result_t<Task, Worker&, int>>
  std::vector<Result> gather_results(const Task& task) {
    static_assert(!std::is_same_v<Result, bool>);
    std::vector<Result> results(workers_.size());
    for_each_worker(
        [&](Worker& worker, int worker_index) { results[worker_index - first_index_] = task(worker, worker_index); });
    if (communicator_.count() == 1) return results;
    return communicator_.all_gather(results);
  }

  // Whether `predicate` is true for a worker of any rank. It runs for all of them.
  bool is_true_for_any_worker(const std::function<bool(Worker& worker)>& predicate);

  std::vector<StepBatchResult> advance(const StepBatch& batch);
  // Passes the cells of all ranks to `sink` on rank 0.
  void read(FieldSelector selector, const FieldSink& sink);
  // The flat index of the first cell whose value is NaN or infinite.
  std::optional<Index> find_non_finite(FieldSelector selector);

  // Both assign new `slices` to the workers. `reallocate` discards the state, and `repartition` keeps it.
  void reallocate(const std::vector<Range>& slices);
  void repartition(const std::vector<Range>& slices);
  // For a group of one worker. Returns false if the device cannot run `kernel_config`.
  bool switch_kernel(const KernelConfig& kernel_config);

 private:
  std::vector<Neighbours> connect_workers();
  // The autotuner may give a single worker another kernel than the decomposition chose.
  void record_kernel_config();

  const Model& model_;
  Decomposition decomposition_;
  Communicator& communicator_;
  int first_index_;  // of this rank's workers
  std::vector<std::unique_ptr<Worker>> workers_;
  // Destroyed before `workers_`, since a channel may still be sending from a worker's memory.
  std::vector<std::unique_ptr<MessageChannel>> channels_;
  ThreadPool thread_pool_;
};

}  // namespace halocline
