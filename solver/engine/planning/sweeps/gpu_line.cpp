// The 1D GPU sweep: all arrays stay in registers for the many substeps of a pass.
#include "engine/planning/sweeps/gpu_sweep.hpp"

namespace halocline {
namespace {

struct GpuLineSweep : GpuSweep {
  GpuLineSweep()
      : GpuSweep({.id = KernelConfig::Kernel::gpu_line,
                  .name = "gpu_line",
                  .source_path = "gpu/sweep_1d.cl",
                  .family = Sweep::gpu,
                  .max_dims = 1,
                  .parameters = {group_size_x, cells_per_item_x, unroll_factor}}) {}

  static int choose_cells_per_item(const Model& model, const Device& device, Index max_cells = 96) {
    const Index register_limit = (is_compute_bound(model) ? 16 : get_register_budget(model, device) / 2) /
                                 (get_registers_per_real(model) * model.fields.accessed_count);
    // A small grid needs small blocks to occupy all compute units.
    const Index occupancy_limit = model.problem.grid.cells[0] / (Index{256} * device.compute_units);
    const Index limit = std::min(register_limit, std::max<Index>(4, std::min(occupancy_limit, max_cells)));
    return limit >= 96 ? 96 : floor_power_of_two(limit, 1, 64);
  }

  int get_register_array_count(const Model& model, const KernelConfig&) const override {
    return model.fields.accessed_count;
  }

  // Register halos cannot hold a ghost cell that mirrors another ghost cell.
  bool supports_depth(const Model& model, BlockingDepth) const override { return !has_thin_axis(model.problem); }

  Index choose_substep_count(const Model& model, const Device& device) const override {
    return std::max(is_compute_bound(model) ? 12 : 64, 2 * choose_cells_per_item(model, device)) /
           std::max(1, model.problem.radius);
  }

  std::optional<KernelConfig> choose_config(const Model& model, const Device& device,
                                            BlockingDepth depth) const override {
    KernelConfig config{traits.id, depth, {16, 1}, {4, 1}};
    if (is_gpu(device)) {
      // Long blocks coalesce poorly, which only a deep pass amortises.
      const Index max_cells = Index{2} * depth.get_substep_count(model) * std::max(1, model.problem.radius);
      const int stage_count = model.stages.count();
      config.group_size[0] = 128;
      config.cells_per_item[0] = choose_cells_per_item(model, device, max_cells);
      if (!is_compute_bound(model)) config.unroll_factor = stage_count == 1 ? 4 : std::min(32, stage_count);
    }
    widen_tile(model, device, config);
    return config;
  }

  Index3 get_tile_size(const Model& model, const Device&, const KernelConfig& config, const Index3&) const override {
    return {get_stride(model, config, 0), 1, 1};
  }
  Index get_slice_alignment(const KernelConfig& config) const override { return config.cells_per_item[0]; }

  void append_neighbours(const Model& model, const Device& device, const KernelConfig& config, const Index3& extents,
                         bool increase, std::vector<KernelConfig>& neighbours) const override {
    GpuSweep::append_neighbours(model, device, config, extents, increase, neighbours);
    double_or_halve(neighbours.emplace_back(config).unroll_factor, increase);
  }
};

}  // namespace

const SweepKernel* get_gpu_line_sweep() {
  static const GpuLineSweep descriptor;
  return &descriptor;
}

}  // namespace halocline
