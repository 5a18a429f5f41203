// The temporally blocked 2D and 3D GPU sweep: a work-group streams a tile along the last axis through a pipeline of
// registers, with one pipeline stage per substep (2.5D streaming with overlapped tiles).
#include "engine/planning/sweeps/gpu_sweep.hpp"

namespace halocline {
namespace {

struct GpuStreamSweep : GpuSweep {
  GpuStreamSweep()
      : GpuSweep({.id = KernelConfig::Kernel::gpu_stream,
                  .name = "gpu_stream",
                  .source_path = "gpu/sweep_stream.cl",
                  .family = Sweep::gpu,
                  .min_dims = 2,
                  .parameters = {group_size_x,
                                 group_size_y,
                                 cells_per_item_x,
                                 cells_per_item_y,
                                 unroll_factor,
                                 {"prefetch_distance", access_member<&KernelConfig::prefetch_distance>, 0, 64},
                                 {"exchange_set_count", access_member<&KernelConfig::exchange_set_count>, 0, 2},
                                 slices_per_group,
                                 {"staged_slice_count", access_member<&KernelConfig::staged_slice_count>, 0, 16}},
                  .scheduling = Scheduling::streamed_tiles,
                  .supports_in_place = true}) {}

  // Whether one barrier can serve the halo exchanges of all substeps.
  static bool can_batch_exchanges(const Model& model) {
    return !model.problem.plugin.box && model.fields.halo_count > 0;
  }

  // The number of arrays that are loaded slice by slice.
  [[nodiscard]] int get_loaded_array_count(const Model& model, const KernelConfig& config) const {
    return std::min(get_register_array_count(model, config), config.depth.get_stored_array_count(model));
  }

  // Mirrors the kernel's local arrays: halo exchange buffers, staged slices and the box stage's coefficients.
  [[nodiscard]] bool fits_local_memory(const Model& model, const Device& device, const KernelConfig& config) const {
    const auto [columns, rows] = config.cells_per_item;
    const int halo_width = 2 * model.problem.radius;
    const bool is_3d = model.problem.grid.dims == 3;
    Index halo_cells = is_3d ? std::min(rows, halo_width) * columns : 0;
    if (!uses_warp_shuffles(device, config))
      halo_cells +=
          Index{std::min(columns, halo_width)} * (rows + (is_3d && model.problem.plugin.box ? halo_width : 0));
    const int buffer_count =
        config.exchange_set_count == 0 ? 2 : config.exchange_set_count * config.depth.get_substep_count(model);
    const Index tile_columns = Index{config.group_size[0]} * columns;
    const Index tile_rows = Index{config.group_size[1]} * rows;
    const Index real_count =
        buffer_count * halo_cells * model.fields.halo_count * config.group_size[0] * config.group_size[1] +
        tile_columns * tile_rows * config.staged_slice_count * get_loaded_array_count(model, config) +
        (model.stages.box_stage ? 2 * (tile_columns + tile_rows) : 0);
    return real_count * model.real_bytes() < std::min(device.local_memory_bytes, device.local_memory_budget_bytes);
  }

  [[nodiscard]] bool fits_device(const Model& model, const Device& device, const KernelConfig& config) const {
    return estimate_cell_registers(model, config) <= get_register_budget(model, device) &&
           !find_config_error(model, device, config) && fits_local_memory(model, device, config);
  }

  // The fraction of a tile's cells that are output cells.
  [[nodiscard]] double get_tile_efficiency(const Model& model, const KernelConfig& config) const {
    double efficiency = 1;
    for (int axis = 0; axis < model.problem.grid.dims - 1; ++axis) {
      efficiency *= static_cast<double>(get_stride(model, config, axis)) /
                    (config.group_size[axis] * config.cells_per_item[axis]);
    }
    return efficiency;
  }

  // The cost model's candidates, largest block first.
  [[nodiscard]] std::vector<KernelConfig> list_configs(const Model& model, const Device& device,
                                                       BlockingDepth depth) const {
    const int radius = model.problem.radius;
    const bool is_2d = model.problem.grid.dims == 2;
    const bool is_double = get_registers_per_real(model) == 2;
    const auto make_config = [&](std::array<int, 2> group_size, std::array<int, 2> cells_per_item) {
      KernelConfig config{traits.id, depth, group_size, cells_per_item};
      widen_tile(model, device, config);
      config.exchange_set_count = can_batch_exchanges(model) && (is_2d || depth.get_substep_count(model) == 1) ? 2 : 0;
      while (config.exchange_set_count > 0 && !fits_local_memory(model, device, config)) --config.exchange_set_count;
      if (is_gpu(device)) {
        config.unroll_factor = radius <= 2 ? 2 * radius + 1 : 1;
        config.prefetch_distance = is_2d ? 8 : 1;
      }
      // In 2D, a single float array or a wide stencil is bound by instruction issue, to which staging adds.
      const bool stages_in_2d = radius <= 1 && (is_double || get_loaded_array_count(model, config) > 1);
      if (device.has_async_copy) config.staged_slice_count = !is_2d ? 1 : stages_in_2d ? 4 : 0;
      if (!fits_local_memory(model, device, config)) config.staged_slice_count = 0;
      return config;
    };
    if (!is_gpu(device)) return {is_2d ? make_config({16, 1}, {2, 1}) : make_config({8, 4}, {2, 2})};
    if (is_2d) return {make_config({128, 1}, {is_double ? 3 : 4, 1}), make_config({128, 1}, {2, 1})};
    if (is_double) return {make_config({32, 8}, {2, 4}), make_config({16, 16}, {2, 2})};
    return {make_config({16, 16}, {4, 4}), make_config({16, 16}, {4, 2}), make_config({16, 16}, {2, 2})};
  }

  // Register halos cannot hold a ghost cell that mirrors another ghost cell.
  bool supports_depth(const Model& model, BlockingDepth depth) const override {
    return depth.has_whole_steps(model) && !has_thin_axis(model.problem);
  }

  std::optional<std::string> find_violation(const Model& model, const Device& device,
                                            const KernelConfig& config) const override {
    if (config.exchange_set_count > 0 && !can_batch_exchanges(model))
      return "exchange_set_count must be 0 unless the plugin has a star stencil";
    return GpuSweep::find_violation(model, device, config);
  }

  // Each substep saves a pass over memory, but widens the overlap.
  Index choose_substep_count(const Model& model, const Device& device) const override {
    if (is_compute_bound(model)) return 1;
    const int dims = model.problem.grid.dims;
    const int max_substep_count = dims == 3 ? 4 : model.fields.written_count == 1 ? 12 : 8;
    int best_substep_count = 1;
    double best_speedup = 1;
    for (const int steps : {1, 2, 3, 4, 6, 8, 12}) {
      const int substep_count = steps * model.stages.count();
      if (substep_count > max_substep_count) break;
      for (const KernelConfig& config : list_configs(model, device, {steps})) {
        const bool is_exchange_bound = dims == 2 && config.cells_per_item[0] * get_registers_per_real(model) <= 2;
        const double speedup = substep_count * get_tile_efficiency(model, config) * (is_exchange_bound ? 0.75 : 1);
        if (speedup < 1.1 * best_speedup || !fits_device(model, device, config)) continue;
        best_speedup = speedup;
        best_substep_count = substep_count;
      }
    }
    return best_substep_count;
  }

  std::optional<KernelConfig> choose_config(const Model& model, const Device& device,
                                            BlockingDepth depth) const override {
    const std::vector<KernelConfig> configs = list_configs(model, device, depth);
    const auto fitting =
        std::ranges::find_if(configs, [&](const KernelConfig& config) { return fits_device(model, device, config); });
    if (depth.get_substep_count(model) > 1) return fitting != configs.end() ? *fitting : configs.back();
    const bool outperforms_direct = supports_depth(model, depth) && !is_compute_bound(model) &&
                                    (model.problem.grid.dims == 2 || model.problem.radius <= 2) &&
                                    fitting != configs.end() && get_tile_efficiency(model, *fitting) > 0.6;
    return outperforms_direct ? std::optional(*fitting) : std::nullopt;
  }

  Index3 get_tile_size(const Model& model, const Device& device, const KernelConfig& config,
                       const Index3& extents) const override {
    return get_streamed_tile_size(model, device, config, extents, 2 * config.depth.get_halo_width(model) + 2,
                                  model.problem.grid.dims == 2 ? 36 : 22);
  }

  std::optional<KernelConfig> get_alternative(const Model&, const Device&, const KernelConfig& config) const override {
    return KernelConfig{
        KernelConfig::Kernel::gpu_direct, config.depth, config.group_size, {config.cells_per_item[0], 1}};
  }

  void append_neighbours(const Model& model, const Device& device, const KernelConfig& config, const Index3& extents,
                         bool increase, std::vector<KernelConfig>& neighbours) const override {
    GpuSweep::append_neighbours(model, device, config, extents, increase, neighbours);
    const auto scale = [&](int value) { return increase ? std::max(1, 2 * value) : value / 2; };
    neighbours.emplace_back(config).prefetch_distance = scale(config.prefetch_distance);
    if (device.has_async_copy) neighbours.emplace_back(config).staged_slice_count = scale(config.staged_slice_count);
    neighbours.emplace_back(config).exchange_set_count = std::max(0, config.exchange_set_count + (increase ? 1 : -1));
    neighbours.emplace_back(config).unroll_factor = increase ? 2 * model.problem.radius + 1 : 1;
  }
};

}  // namespace

const SweepKernel* get_gpu_stream_sweep() {
  static const GpuStreamSweep descriptor;
  return &descriptor;
}

}  // namespace halocline
