// The reference sweep: one substep per pass and one cell per work-item.
#include "engine/planning/sweep_kernel.hpp"

namespace halocline {
namespace {

struct PlainSweep : SweepKernel {
  PlainSweep()
      : SweepKernel({.id = KernelConfig::Kernel::plain,
                     .name = "plain",
                     .source_path = "global/sweep_reference.cl",
                     .family = Sweep::plain,
                     .parameters = {{"group_size_x", access_member<&KernelConfig::group_size, 0>},
                                    {"group_size_y", access_member<&KernelConfig::group_size, 1>}},
                     .reads_ghost_cells = true,
                     .needs_full_size_warm_up = true}) {}

  bool supports_depth(const Model& model, BlockingDepth depth) const override {
    return depth.get_substep_count(model) == 1;
  }

  std::optional<KernelConfig> choose_config(const Model& model, const Device& device,
                                            BlockingDepth depth) const override {
    const int item_count = floor_power_of_two(static_cast<Index>(device.max_group_size), 1, 128);
    const bool uses_one_row = model.problem.grid.dims == 1 || device.kind == DeviceKind::cpu;
    const int column_count = uses_one_row ? item_count : std::min(32, item_count);
    return KernelConfig{traits.id, depth, {column_count, item_count / column_count}};
  }

  Index3 get_tile_size(const Model&, const Device&, const KernelConfig& config, const Index3&) const override {
    return {config.group_size[0], config.group_size[1], 1};
  }
};

}  // namespace

const SweepKernel* get_plain_sweep() {
  static const PlainSweep descriptor;
  return &descriptor;
}

}  // namespace halocline
