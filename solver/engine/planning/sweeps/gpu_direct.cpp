// The 2D and 3D GPU sweep without temporal blocking: a work-item streams its block along the last axis, and loads the
// neighbours along the other axes through the cache.
#include "engine/planning/kernel_selection.hpp"
#include "engine/planning/sweeps/gpu_sweep.hpp"

namespace halocline {
namespace {

struct GpuDirectSweep : GpuSweep {
  GpuDirectSweep()
      : GpuSweep({.id = KernelConfig::Kernel::gpu_direct,
                  .name = "gpu_direct",
                  .source_path = "gpu/sweep_direct.cl",
                  .family = Sweep::gpu,
                  .min_dims = 2,
                  .parameters = {group_size_x, group_size_y, cells_per_item_x, cells_per_item_y, slices_per_group},
                  .scheduling = Scheduling::streamed_tiles,
                  .reads_ghost_cells = true,
                  .supports_in_place = true}) {}

  bool has_register_halo() const override { return false; }
  bool supports_depth(const Model& model, BlockingDepth depth) const override {
    return depth.get_substep_count(model) == 1;
  }

  std::optional<KernelConfig> choose_config(const Model& model, const Device& device,
                                            BlockingDepth depth) const override {
    const bool is_3d = model.problem.grid.dims == 3;
    KernelConfig config{traits.id, depth, {!is_gpu(device) ? 8 : is_3d ? 32 : 128, is_3d ? 4 : 1}};
    // The cells of a block share loads, and the fluxes of a compute-bound plugin.
    const int registers_per_row = !is_compute_bound(model) ? 4 : is_3d ? 1 : 2;
    config.cells_per_item[0] = std::max(1, registers_per_row / get_registers_per_real(model));
    return config;
  }

  // Filling the x ghost cells of a 3D grid in memory would touch every row.
  bool computes_x_ghosts(const Model& model) const override {
    const Problem& problem = model.problem;
    return problem.grid.dims == 3 && !problem.plugin.box && !problem.periodic[0] && model.fields.halo_count > 0 &&
           !is_axis_thin(problem, 0);
  }

  // Tiles are short, since all neighbours come from the cache.
  Index3 get_tile_size(const Model& model, const Device& device, const KernelConfig& config,
                       const Index3& extents) const override {
    return get_streamed_tile_size(model, device, config, extents, config.depth.get_halo_width(model) + 2,
                                  model.real_bytes() == 4 ? 2 : 4);
  }

  // The config of a pass of two steps, which gpu_stream runs, at this depth.
  std::optional<KernelConfig> get_alternative(const Model& model, const Device& device,
                                              const KernelConfig& config) const override {
    KernelConfig alternative = select_kernel_config(model, device, Sweep::gpu, {2});
    alternative.depth = config.depth;
    return alternative;
  }
};

}  // namespace

const SweepKernel* get_gpu_direct_sweep() {
  static const GpuDirectSweep descriptor;
  return &descriptor;
}

}  // namespace halocline
