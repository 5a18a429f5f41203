// Advances a subdomain in time with one sweep kernel, pass by pass.
#pragma once

#include "engine/runtime/subdomain.hpp"

namespace halocline {

struct SteppingOptions {
  bool is_profiling = false;      // whether to record the device time of each sweep
  bool overlaps_exchange = true;  // whether to sweep the edges first, and exchange them while the interior computes
};

class Stepper {
 public:
  // Builds the sweep kernel. Throws KernelConfigError.
  Stepper(const DeviceContext& device_context, const KernelConfig& kernel_config, HaloExchange& halo_exchange,
          SteppingOptions options);

  // Makes the driver finish compiling the kernel, without changing the state. Throws KernelConfigError.
  void warm_up(const Subdomain& subdomain) { launcher_.warm_up(subdomain.storage.get_warmup_storage()); }
  // Enqueues `step_count` steps from row 0 of the time table. The passes that contain one of the sorted `probe_steps`
  // also sample the probes.
  void advance(Subdomain& subdomain, Index step_count, const std::vector<Index>& probe_steps);
  // Enqueues a sweep of the owned slices, with no ghost fill, patches or halo exchange.
  void sweep_for_timing(const Subdomain& subdomain);
  // The device time of the sweeps since the last call, which must have finished. 0 unless `is_profiling`.
  double take_busy_seconds();

 private:
  void run_pass(Subdomain& subdomain, const Pass& pass, bool samples_probes);
  void sweep_slices(Subdomain& subdomain, const Pass& pass, Range slices);

  const Model& model_;
  KernelConfig kernel_config_;
  HaloExchange& halo_exchange_;
  SteppingOptions options_;
  SweepLauncher launcher_;
  std::vector<cl::Event> sweep_events_;
};

}  // namespace halocline
