#include "engine/planning/sweep_kernel.hpp"

#include <fmt/format.h>

namespace halocline {

// Each is defined in sweeps/NAME.cpp.
const SweepKernel* get_plain_sweep();
const SweepKernel* get_cpu_line_sweep();
const SweepKernel* get_cpu_stream_sweep();
const SweepKernel* get_gpu_line_sweep();
const SweepKernel* get_gpu_stream_sweep();
const SweepKernel* get_gpu_direct_sweep();

std::span<const SweepKernel* const> get_sweep_kernels() {
  static const std::array kernels{get_plain_sweep(),    get_cpu_line_sweep(),   get_cpu_stream_sweep(),
                                  get_gpu_line_sweep(), get_gpu_stream_sweep(), get_gpu_direct_sweep()};
  return kernels;
}

std::optional<std::string> find_config_error(const Model& model, const Device& device, const KernelConfig& config) {
  for (const TuningParameter& parameter : config.get_descriptor().traits.parameters) {
    const int value = parameter.get(config);
    if (value < parameter.min_value)
      return fmt::format("{} = {} is below {}", parameter.name, value, parameter.min_value);
    if (value > parameter.max_value)
      return fmt::format("{} = {} exceeds {}", parameter.name, value, parameter.max_value);
  }
  return config.get_descriptor().find_violation(model, device, config);
}

int get_vector_lane_count(const Model& model, const Device& device) {
  if (device.kind != DeviceKind::cpu) return 1;
  return static_cast<int>(std::clamp(device.vector_bytes, 16, 64) / model.real_bytes());
}

Index choose_tile_length(Index slice_count, Index tiles_per_slice, Index group_count, Index overhead,
                         Index max_length) {
  Index best_length = slice_count;
  Index min_cost = std::numeric_limits<Index>::max();
  const Index min_part_count = divide_up(slice_count, max_length);
  const Index max_part_count = std::min(slice_count, min_part_count + divide_up(4 * group_count, tiles_per_slice));
  for (Index part_count = min_part_count; part_count <= max_part_count; ++part_count) {
    const Index length = divide_up(slice_count, part_count);
    const Index cost = divide_up(divide_up(slice_count, length) * tiles_per_slice, group_count) * (length + overhead);
    if (cost < min_cost) {
      min_cost = cost;
      best_length = length;
    }
  }
  return best_length;
}

bool has_thin_axis(const Problem& problem, Index periodic_halo) {
  for (int axis = 0; axis < problem.grid.dims; ++axis) {
    if (is_axis_thin(problem, axis, periodic_halo)) return true;
  }
  return false;
}

}  // namespace halocline
