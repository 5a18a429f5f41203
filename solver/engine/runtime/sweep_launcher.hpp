// Builds the sweep kernel of one KernelConfig, and launches it with the geometry that its descriptor gives.
#pragma once

#include <stdexcept>

#include "engine/runtime/device_context.hpp"

namespace halocline {

// The device cannot build or launch this kernel config. A simpler one may work.
class KernelConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The substeps of one pass.
struct Pass {
  Index row = 0;  // of the first substep in the time table
  int first_stage = 0;
  int substep_count = 1;
};

class SweepLauncher {
 public:
  SweepLauncher(const DeviceContext& device_context, const KernelConfig& kernel_config);

  [[nodiscard]] const KernelConfig& kernel_config() const { return kernel_config_; }
  void sweep(const FieldStorage& storage, Range slices, const Pass& pass, cl::Event* event);
  // Drivers finish compiling at the first launch. This one overwrites the output buffers of `storage`.
  void warm_up(const FieldStorage& storage);

 private:
  struct Tiling {
    Index3 size{1, 1, 1};
    Index count = 1;
  };
  [[nodiscard]] Tiling compute_tiling(const ArrayLayout& layout, Range slices) const;
  void launch(const FieldStorage& storage, Range slices, const Pass& pass, const Tiling& tiling, cl::Event* event);

  const DeviceContext& device_context_;
  KernelConfig kernel_config_;
  const SweepKernel& descriptor_;
  cl::Kernel kernel_;

  // Only for Scheduling::tile_queue. The counter is never reset, so each launch passes its starting value.
  Index scratch_per_array_ = 0;
  cl::Buffer scratch_, tile_counter_;
  cl_uint tile_counter_start_ = 0;
};

}  // namespace halocline
