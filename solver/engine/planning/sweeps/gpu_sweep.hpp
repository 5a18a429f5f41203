// The base of the GPU sweeps, in which each work-item holds a block of cells in registers.
#pragma once

#include "engine/planning/sweep_kernel.hpp"

namespace halocline {

struct GpuSweep : SweepKernel {
  using SweepKernel::SweepKernel;

  std::optional<std::string> find_violation(const Model& model, const Device& device,
                                            const KernelConfig& config) const override;
  SweepDefinitions get_definitions(const Model& model, const Device& device, const KernelConfig& config) const override;
  // Varies the block, the work-group and, in 2D and 3D, the slices per work-group.
  void append_neighbours(const Model& model, const Device& device, const KernelConfig& config, const Index3& extents,
                         bool increase, std::vector<KernelConfig>& neighbours) const override;

 protected:
  // The limits on a block keep its reads within the margins of ArrayLayout.
  static constexpr TuningParameter cells_per_item_x{"cells_per_item_x", access_member<&KernelConfig::cells_per_item, 0>,
                                                    1, 128};
  static constexpr TuningParameter cells_per_item_y{"cells_per_item_y", access_member<&KernelConfig::cells_per_item, 1>,
                                                    1, 8};
  static constexpr TuningParameter group_size_x{"group_size_x", access_member<&KernelConfig::group_size, 0>};
  static constexpr TuningParameter group_size_y{"group_size_y", access_member<&KernelConfig::group_size, 1>};
  static constexpr TuningParameter unroll_factor{"unroll_factor", access_member<&KernelConfig::unroll_factor>, 1, 32};
  static constexpr TuningParameter slices_per_group{"slices_per_group", access_member<&KernelConfig::slices_per_group>,
                                                    0};

  // Whether work-items exchange the halos of their blocks, so that tiles overlap, or else load them from memory.
  [[nodiscard]] virtual bool has_register_halo() const { return true; }
  // The number of leading arrays that are held in registers. The others are loaded at each use.
  [[nodiscard]] virtual int get_register_array_count(const Model& model, const KernelConfig& config) const;

  // Other devices run the GPU sweeps only in tests, so they get small configs that compile quickly.
  static bool is_gpu(const Device& device) { return device.kind == DeviceKind::gpu; }
  static int get_registers_per_real(const Model& model) { return static_cast<int>(model.real_bytes() / 4); }
  // The registers of a work-item that may hold cells. The rest are for loads in flight, addresses and arithmetic.
  static int get_register_budget(const Model& model, const Device& device);
  // Whether x neighbours exchange halos by warp shuffles instead of through local memory.
  static bool uses_warp_shuffles(const Device& device, const KernelConfig& config);

  // The registers of a work-item that hold cells, for all substeps of a pass.
  [[nodiscard]] int estimate_cell_registers(const Model& model, const KernelConfig& config) const;
  // Along `axis`, a tile reads from `overlap` cells before its first output cell, and has `stride` output cells.
  [[nodiscard]] Index get_overlap(const Model& model, const KernelConfig& config, int axis) const;
  [[nodiscard]] Index get_stride(const Model& model, const KernelConfig& config, int axis) const;
  // Doubles the work-group, then the block, until each stride is at least its overlap.
  void widen_tile(const Model& model, const Device& device, KernelConfig& config) const;
  // The tile size in 2D and 3D. A tile costs `overhead` slices more than its length. Adjacent tiles drift apart as
  // they stream and then no longer share cached cells, so the length is at most `max_length_in_halos` halo widths.
  [[nodiscard]] Index3 get_streamed_tile_size(const Model& model, const Device& device, const KernelConfig& config,
                                              const Index3& extents, Index overhead, Index max_length_in_halos) const;
};

}  // namespace halocline
