#include "engine/planning/sweeps/cpu_sweep.hpp"

namespace halocline {

Index3 CpuSweep::get_tile_size(const Model& model, const Device& device, const KernelConfig& config,
                               const Index3& extents) const {
  constexpr Index thread_wakeup_cost = 200'000;  // in cell updates
  const int stream_axis = model.problem.grid.dims - 1;
  Index3 size{1, 1, 1};
  Index tiles_per_slice = 1;
  Index cells_per_slice = 1;
  for (int axis = 0; axis < stream_axis; ++axis) {
    const Index even_size = divide_up(extents[axis], divide_up(extents[axis], Index{config.max_tile_size[axis]}));
    size[axis] = round_up(even_size, axis == 0 ? get_vector_lane_count(model, device) : 1);
    tiles_per_slice *= divide_up(extents[axis], size[axis]);
    cells_per_slice *= size[axis];
  }
  const Index slice_count = extents[stream_axis];
  const Index max_length = config.max_tile_size[stream_axis];
  const bool is_small =
      slice_count * tiles_per_slice < thread_wakeup_cost / (cells_per_slice * config.depth.get_substep_count(model));
  const Index core_count = is_small ? 1 : device.compute_units;
  size[stream_axis] =
      choose_tile_length(slice_count, tiles_per_slice, core_count, config.depth.get_halo_width(model) + 1, max_length);
  if (stream_axis == 0 && slice_count > 8 * core_count * max_length) size[0] = max_length;
  return size;
}

void CpuSweep::append_neighbours(const Model& model, const Device& device, const KernelConfig& config,
                                 const Index3& extents, bool increase, std::vector<KernelConfig>& neighbours) const {
  for (int axis = 0; axis < model.problem.grid.dims; ++axis) {
    KernelConfig resized = config;
    double_or_halve(resized.max_tile_size[axis], increase);
    if (resized.max_tile_size[axis] > 0 &&
        get_tile_size(model, device, resized, extents) != get_tile_size(model, device, config, extents)) {
      neighbours.push_back(resized);
    }
  }
}

}  // namespace halocline
