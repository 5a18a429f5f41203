// The 1D CPU sweep: many substeps per pass on a tile that stays in the L1 cache.
#include "engine/planning/sweeps/cpu_sweep.hpp"

namespace halocline {
namespace {

struct CpuLineSweep : CpuSweep {
  CpuLineSweep()
      : CpuSweep({.id = KernelConfig::Kernel::cpu_line,
                  .name = "cpu_line",
                  .source_path = "cpu/sweep_1d.cl",
                  .family = Sweep::cpu,
                  .max_dims = 1,
                  .parameters = {{"tile_size_x", access_member<&KernelConfig::max_tile_size, 0>, 1, max_tile_extent},
                                 {"interleave_factor", access_member<&KernelConfig::interleave_factor>, 1, 16}},
                  .scheduling = Scheduling::tile_queue}) {}

  static Index get_l1_cell_count(const Model& model) { return std::max(1024, 32768 / get_cell_bytes(model)); }

  std::optional<std::string> find_violation(const Model&, const Device&, const KernelConfig& config) const override {
    if (std::has_single_bit(static_cast<unsigned>(config.interleave_factor))) return std::nullopt;
    return "interleave_factor must be a power of two";
  }

  // The two halos, which adjacent tiles compute redundantly, are then an eighth of a tile.
  Index choose_substep_count(const Model& model, const Device&) const override {
    return get_l1_cell_count(model) / 16 / std::max(1, model.problem.radius);
  }

  std::optional<KernelConfig> choose_config(const Model& model, const Device& device,
                                            BlockingDepth depth) const override {
    KernelConfig config{traits.id, depth};
    const Index halo_cells = 2 * depth.get_halo_width(model);
    config.max_tile_size[0] = static_cast<int>(std::max(get_l1_cell_count(model) - halo_cells, halo_cells));
    const bool fits_eight_vectors =
        model.fields.accessed_count == 1 && model.problem.radius == 1 && has_32_vector_registers(device);
    if (!is_compute_bound(model) && device.kind == DeviceKind::cpu)
      config.interleave_factor = fits_eight_vectors ? 8 : 4;
    return config;
  }

  // Transposing a tile so that neighbours are a whole vector apart is amortised only over many substeps.
  SweepDefinitions get_definitions(const Model& model, const Device&, const KernelConfig& config) const override {
    return {.macros = {{"HC_TRANSPOSES_TILE", config.depth.get_substep_count(model) > 8}}};
  }

  ScratchSize get_scratch_size(const Model& model, const Device& device, const KernelConfig& config) const override {
    const Index lane_count = get_vector_lane_count(model, device);
    const Index margin = (3 * model.problem.radius + 3 + config.interleave_factor) * lane_count;
    return {pad_to_odd_vector_count(get_padded_extent(model, config, 0) + margin, lane_count),
            model.fields.written_count + model.fields.accessed_count};
  }

  void append_neighbours(const Model& model, const Device& device, const KernelConfig& config, const Index3& extents,
                         bool increase, std::vector<KernelConfig>& neighbours) const override {
    CpuSweep::append_neighbours(model, device, config, extents, increase, neighbours);
    double_or_halve(neighbours.emplace_back(config).interleave_factor, increase);
  }
};

}  // namespace

const SweepKernel* get_cpu_line_sweep() {
  static const CpuLineSweep descriptor;
  return &descriptor;
}

}  // namespace halocline
