#include "engine/runtime/sweep_launcher.hpp"

#include <fmt/format.h>

#include "devices/program.hpp"
#include "devices/query.hpp"
#include "engine/planning/sweep_kernel.hpp"

namespace halocline {
namespace {

using Scheduling = SweepKernel::Scheduling;

cl::Kernel build_sweep(const DeviceContext& device_context, const KernelConfig& kernel_config) {
  try {
    cl::Kernel kernel(
        device_context.build(generate_sweep_source(device_context.model, device_context.device, kernel_config)),
        "hc_sweep");
    // PoCL aborts the process if a launch exceeds the local memory.
    const auto local_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(handle(device_context.device));
    if (local_bytes <= device_context.device.local_memory_bytes) return kernel;
    throw KernelConfigError(fmt::format("the kernel needs {} bytes of local memory", local_bytes));
  } catch (const BuildError& error) {
    throw KernelConfigError(error.what());
  }
}

}  // namespace

SweepLauncher::SweepLauncher(const DeviceContext& device_context, const KernelConfig& kernel_config)
    : device_context_(device_context),
      kernel_config_(kernel_config),
      descriptor_(kernel_config.get_descriptor()),
      kernel_(build_sweep(device_context, kernel_config)) {
  if (descriptor_.traits.scheduling != Scheduling::tile_queue) return;
  const auto [reals_per_array, array_count] =
      descriptor_.get_scratch_size(device_context.model, device_context.device, kernel_config);
  scratch_per_array_ = reals_per_array;
  scratch_ = device_context.allocate(reals_per_array * array_count * device_context.device.compute_units);
  tile_counter_ = device_context.allocate(1);
}

void SweepLauncher::sweep(const FieldStorage& storage, Range slices, const Pass& pass, cl::Event* event) {
  launch(storage, slices, pass, compute_tiling(storage.layout, slices), event);
}

void SweepLauncher::warm_up(const FieldStorage& storage) {
  const Range slices = storage.layout.get_slices();
  const Range first_slice{slices.begin, slices.begin + 1};
  // Work-groups without cells in `first_slice` return immediately.
  const Range tiled_slices = descriptor_.traits.needs_full_size_warm_up ? slices : first_slice;
  try {
    launch(storage, first_slice, {0, 0, 1}, compute_tiling(storage.layout, tiled_slices), nullptr);
    device_context_.take_faults();
  } catch (const cl::Error& error) {
    if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE) throw;
    throw KernelConfigError(describe(error));
  }
}

SweepLauncher::Tiling SweepLauncher::compute_tiling(const ArrayLayout& layout, Range slices) const {
  Index3 extents = device_context_.model.problem.grid.cells;
  extents[layout.axis] = slices.size() + slices.begin % descriptor_.get_slice_alignment(kernel_config_);
  Tiling tiling{descriptor_.get_tile_size(device_context_.model, device_context_.device, kernel_config_, extents)};
  for (int axis = 0; axis < 3; ++axis) tiling.count *= divide_up(extents[axis], tiling.size[axis]);
  return tiling;
}

void SweepLauncher::launch(const FieldStorage& storage, Range slices, const Pass& pass, const Tiling& tiling,
                           cl::Event* event) {
  const int group_size = kernel_config_.group_size[0] * kernel_config_.group_size[1];
  const auto enqueue = [&](Index group_count, const auto&... extra_arguments) {
    device_context_.launch(kernel_, storage, {group_count, group_size, pass.row, event}, slices.begin, slices.end,
                           cl_int{pass.first_stage}, cl_int{pass.substep_count}, extra_arguments...);
  };
  switch (descriptor_.traits.scheduling) {
    case Scheduling::fixed_tiles:
      return enqueue(tiling.count);
    case Scheduling::streamed_tiles:
      return enqueue(tiling.count, tiling.size[storage.layout.axis]);
    case Scheduling::tile_queue:
      const Index group_count = std::min<Index>(tiling.count, device_context_.device.compute_units);
      enqueue(group_count, tiling.size, scratch_, scratch_per_array_, tile_counter_, tile_counter_start_);
      // Each work-group increments the counter once more to find that no tile is left.
      tile_counter_start_ += static_cast<cl_uint>(tiling.count + group_count);
  }
}

}  // namespace halocline
