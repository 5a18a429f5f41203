// The base of the CPU sweeps, in which each core advances one tile at a time in its cache.
#pragma once

#include "engine/planning/sweep_kernel.hpp"

namespace halocline {

struct CpuSweep : SweepKernel {
  using SweepKernel::SweepKernel;

  Index3 get_tile_size(const Model& model, const Device& device, const KernelConfig& config,
                       const Index3& extents) const override;
  // Varies the tile size.
  void append_neighbours(const Model& model, const Device& device, const KernelConfig& config, const Index3& extents,
                         bool increase, std::vector<KernelConfig>& neighbours) const override;

 protected:
  static constexpr int max_tile_extent = 1 << 16;

  // The cache footprint of one cell during one substep.
  static int get_cell_bytes(const Model& model) {
    return static_cast<int>((model.fields.written_count + model.fields.accessed_count) * model.real_bytes());
  }
  // AVX-512 has 32 vector registers; narrower x86 extensions have 16.
  static bool has_32_vector_registers(const Device& device) { return device.vector_bytes >= 64; }
  // The largest extent of a tile along `axis`, with its halo and ghost cells.
  static Index get_padded_extent(const Model& model, const KernelConfig& config, int axis) {
    return std::min<Index>(config.max_tile_size[axis], model.problem.grid.cells[axis]) +
           2 * (config.depth.get_halo_width(model) + model.problem.radius);
  }
  // Scratch arrays that are an odd number of vectors apart do not compete for cache sets.
  static Index pad_to_odd_vector_count(Index real_count, Index lane_count) {
    return round_up(real_count, 2 * lane_count) + lane_count;
  }
};

}  // namespace halocline
