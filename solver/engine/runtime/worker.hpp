// One part of the grid on one device: its kernels, and a Subdomain per colour channel, over which each function loops.
// Only the worker's own thread may call it, and neighbouring workers must make the same calls.
#pragma once

#include "engine/runtime/step_sampler.hpp"
#include "engine/runtime/stepper.hpp"
#include "engine/types.hpp"

namespace halocline {

// Consecutive steps with one dt, and the results to return after them.
struct StepBatch {
  Index steps = 0;
  TimeTable time_table;
  std::vector<Index> probe_steps;  // the steps, counted from the start of the batch, after which to sample the probes
  ReductionValues::Scope scope = ReductionValues::Scope::nothing;
};

struct StepBatchResult {
  int faults = 0;  // HC_*_FAULT bits
  double seconds = 0;
  double busy_seconds = 0;  // device time of the sweeps; 0 unless the worker is profiling
  ReductionValues reductions;
  std::vector<double> samples;  // the result of PointPatches::read_samples for each colour channel

  // For Communicator::all_gather.
  static auto tie_members(auto& self) {
    return std::tie(self.faults, self.seconds, self.busy_seconds, self.reductions.values, self.samples);
  }
};

class Worker {
 public:
  Worker(const Model& model, const Device& device, const cl::Context& context, const KernelConfig& kernel_config,
         const Neighbours& neighbours, SteppingOptions options);

  [[nodiscard]] const KernelConfig& kernel_config() const { return kernel_config_; }

  // Discards any previous state.
  void allocate(Range slices);
  // Keeps the state. Each end must move by less than the neighbour's size, and some slices must keep their owner.
  void reallocate(Range slices);
  // Builds and warms up the kernels, before the first step. After a KernelConfigError, the worker is unchanged.
  void prepare_sweep(const KernelConfig& kernel_config);
  // Changes the sweep kernel between two batches, in a worker without neighbours. After a KernelConfigError the state
  // is intact, but the worker cannot advance until another switch succeeds.
  void switch_kernel(const KernelConfig& kernel_config);
  // The cost of that switch: the number of programs to build, and whether the arrays can stay in their buffers.
  [[nodiscard]] int count_required_builds(const KernelConfig& kernel_config) const;
  [[nodiscard]] bool can_reuse_buffers(const KernelConfig& kernel_config) const;
  // The device time in seconds of one pass without halo exchange, in a profiling worker. Destroys the state.
  double time_pass();

  void set_time_table(const TimeTable& time_table);
  void load(int array, const ArraySource& source);
  // Subdomain describes these four. The first returns the fault bits.
  int initialize_array(int array);
  void finish_loading();
  void apply_hook(hc_EvaluationMode hook);
  void save_initial_state();

  // Evaluates every stage without storing results. Returns the fault bits of reads outside the declared stencil.
  int check_stencil_bounds(const TimeTable& time_table);
  // If the model has backup arrays, they hold the state from before `batch` afterwards.
  StepBatchResult advance(const StepBatch& batch);
  // Undoes the steps of the latest batch.
  void restore_backup();
  // StepSampler::sample for those of the sorted `cells` that this worker owns. `time_table` starts at the current step.
  // A call in double must follow one in float, which fills the ghost cells.
  std::vector<double> sample_step(const TimeTable& time_table, const std::vector<Index>& cells,
                                  SamplePrecision precision);
  void read(FieldSelector selector, const FieldSink& sink);
  // The flat index of the first cell whose value is NaN or infinite.
  std::optional<Index> find_non_finite(FieldSelector selector);

 private:
  [[nodiscard]] Range get_slices() const { return subdomains_[0].storage.layout.get_slices(); }
  ArrayLayout create_layout(Range slices);
  void set_zero_time_table(int substep_count);

  const Model& model_;
  KernelConfig kernel_config_;
  SteppingOptions options_;
  DeviceContext device_context_;
  AuxiliaryKernels auxiliary_;
  HaloExchange halo_exchange_;
  std::optional<StepSampler> sampler_;
  std::unique_ptr<Stepper> stepper_;
  std::vector<Subdomain> subdomains_;  // by colour channel
  Index current_time_row_ = 0;
  int pending_faults_ = 0;  // set before a kernel switch, and not yet returned
};

}  // namespace halocline
