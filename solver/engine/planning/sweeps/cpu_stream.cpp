// The 2D and 3D CPU sweep: streams a tile along the last axis, with intermediate substeps in a ring buffer of slices.
#include "engine/planning/sweeps/cpu_sweep.hpp"

namespace halocline {
namespace {

struct CpuStreamSweep : CpuSweep {
  CpuStreamSweep()
      : CpuSweep({.id = KernelConfig::Kernel::cpu_stream,
                  .name = "cpu_stream",
                  .source_path = "cpu/sweep_stream.cl",
                  .family = Sweep::cpu,
                  .min_dims = 2,
                  .parameters = {{"tile_size_x", access_member<&KernelConfig::max_tile_size, 0>, 1, max_tile_extent},
                                 {"tile_size_y", access_member<&KernelConfig::max_tile_size, 1>, 1, max_tile_extent},
                                 {"tile_size_z", access_member<&KernelConfig::max_tile_size, 2>, 1, max_tile_extent},
                                 {"slices_per_block", access_member<&KernelConfig::slices_per_block>, 1, 256},
                                 {"jam_factor", access_member<&KernelConfig::jam_factor>, 1, 8}},
                  .scheduling = Scheduling::tile_queue,
                  .reads_ghost_cells = true,
                  .supports_in_place = true}) {}

  // A temporally blocked 3D tile, for a stencil radius of 1.
  struct Tile3d {
    static constexpr int column_count = 640;
    int substep_count;
    int row_count;
  };

  // The narrow tile has more redundant work, so it is chosen only if it alone keeps the ring buffer in the L2 cache.
  static Tile3d choose_3d_tile(const Model& model, const Device& device) {
    const auto fits_l2_cache = [&](Tile3d tile) {
      const Index slice_cells = std::min<Index>(Tile3d::column_count, model.problem.grid.cells[0]) *
                                (tile.row_count + 4 * tile.substep_count);
      const Index ring_bytes = (2 * tile.substep_count + 1) * slice_cells * get_cell_bytes(model) / 2;
      return static_cast<std::uint64_t>(ring_bytes) < device.local_memory_bytes;
    };
    constexpr Tile3d wide{8, 48};
    constexpr Tile3d narrow{6, 24};
    return fits_l2_cache(narrow) && !fits_l2_cache(wide) ? narrow : wide;
  }

  // Each jammed slice saves loads, but needs registers and is one more copy of the plugin to compile.
  static int choose_2d_jam_factor(const Model& model, const Device& device) {
    const Problem& problem = model.problem;
    if (is_compute_bound(model) || problem.grid.cell_count() < 1 << 18) return 1;
    if (problem.plugin.box) return 3;
    const bool would_spill = !has_32_vector_registers(device) && model.fields.written_count > 1 && problem.radius == 1;
    return would_spill ? 1 : 2;
  }

  // The halos, which adjacent tiles compute redundantly, are then about an eighth of a tile.
  Index choose_substep_count(const Model& model, const Device& device) const override {
    const int radius = std::max(1, model.problem.radius);
    if (model.problem.grid.dims == 2) return (is_compute_bound(model) ? 8 : 24) / radius;
    return is_compute_bound(model) || radius > 2 ? 1 : choose_3d_tile(model, device).substep_count / radius;
  }

  std::optional<KernelConfig> choose_config(const Model& model, const Device& device,
                                            BlockingDepth depth) const override {
    KernelConfig config{traits.id, depth};
    const bool is_fused = depth.get_substep_count(model) > 1;
    if (model.problem.grid.dims == 2) {
      const int column_count = std::max(512, 11264 / get_cell_bytes(model) / std::max(1, model.problem.radius / 2));
      config.max_tile_size = {is_fused ? column_count : 4 * column_count, 4096, 1};
      config.slices_per_block = 12;
      config.jam_factor = choose_2d_jam_factor(model, device);
    } else if (is_fused) {
      config.max_tile_size = {Tile3d::column_count, choose_3d_tile(model, device).row_count, 1024};
      config.slices_per_block = 2;
    } else {
      config.max_tile_size = {1024, 32, 1024};
    }
    return config;
  }

  bool writes_x_ghosts(const Model& model, const KernelConfig& config) const override {
    const Problem& problem = model.problem;
    return problem.grid.dims == 3 && config.max_tile_size[0] >= problem.grid.cells[0] && !problem.periodic[0] &&
           problem.sources.empty();
  }

  SweepDefinitions get_definitions(const Model& model, const Device& device,
                                   const KernelConfig& config) const override {
    const Problem& problem = model.problem;
    const int lane_count = get_vector_lane_count(model, device);
    // AVX shifts the halves of a register separately. With floats that takes three instructions, more than a load.
    const bool is_avx_float = device.vector_bytes == 32 && lane_count == 8;
    const bool has_fast_shift = lane_count > 1 && lane_count >= problem.radius && !is_avx_float;
    // An ordinary store reads its cache line first, which is wasted if the line is evicted before the next pass.
    const std::uint64_t state_bytes = problem.grid.cell_count() * model.fields.prognostic_count * model.real_bytes();
    const bool exceeds_cache = state_bytes >= std::max<std::uint64_t>(device.cache_bytes, 32 << 20);
    const bool is_fused = config.depth.get_substep_count(model) > 1;
    return {.macros = {{"HC_BLOCK_SLICES", config.slices_per_block},
                       {"HC_JAM_FACTOR", config.jam_factor},
                       {"HC_NONTEMPORAL_STORES", lane_count > 1 && !config.updates_in_place(model) && exceeds_cache},
                       {"HC_WRITES_X_GHOSTS", writes_x_ghosts(model, config)},
                       {"HC_USE_VECTOR_SHIFT", has_fast_shift && model.fields.halo_count > 0}},
            .vector_types = {{"hc_vector", lane_count}},
            .uses_ring = is_fused,
            .has_constant_pitches = problem.grid.dims == 3 && !is_fused && problem.radius > 1};
  }

  // An upper bound on the kernel's ring buffer. The kernel does not check it.
  ScratchSize get_scratch_size(const Model& model, const Device& device, const KernelConfig& config) const override {
    const bool is_3d = model.problem.grid.dims == 3;
    const Index lane_count = get_vector_lane_count(model, device);
    const Index radius = model.problem.radius;
    const Index substep_count = config.depth.get_substep_count(model);
    const Index row_length = get_padded_extent(model, config, 0) + 6 * lane_count;
    const Index row_count = is_3d ? get_padded_extent(model, config, 1) + substep_count * (radius + 1) + 1 : 1;
    const Index slice_shift = radius + (is_3d ? 0 : config.jam_factor);  // HC_SLICE_SHIFT
    const Index slice_count = (substep_count - 1) * (radius + slice_shift) + config.slices_per_block + radius;
    return {pad_to_odd_vector_count(substep_count > 1 ? row_length * row_count * slice_count : 0, lane_count),
            model.fields.written_count};
  }

  void append_neighbours(const Model& model, const Device& device, const KernelConfig& config, const Index3& extents,
                         bool increase, std::vector<KernelConfig>& neighbours) const override {
    CpuSweep::append_neighbours(model, device, config, extents, increase, neighbours);
    double_or_halve(neighbours.emplace_back(config).slices_per_block, increase);
    neighbours.emplace_back(config).jam_factor += increase ? 1 : -1;
  }
};

}  // namespace

const SweepKernel* get_cpu_stream_sweep() {
  static const CpuStreamSweep descriptor;
  return &descriptor;
}

}  // namespace halocline
