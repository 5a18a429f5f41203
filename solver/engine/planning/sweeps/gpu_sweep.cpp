#include "engine/planning/sweeps/gpu_sweep.hpp"

#include <fmt/format.h>

#include <numeric>
#include <ranges>

namespace halocline {
namespace {

// The cells per vector load or store, which has at most 16 bytes.
int get_vector_width(const Model& model, const KernelConfig& config) {
  return std::gcd(config.cells_per_item[0], static_cast<int>(16 / model.real_bytes()));
}

bool has_boundary(const Model& model, bool (*predicate)(const Boundary&)) {
  for (int array = 0; array < model.fields.halo_count; ++array) {
    if (std::ranges::any_of(model.fields.get_field(array).boundaries | std::views::join, predicate)) return true;
  }
  return false;
}

bool is_varying(const Boundary& boundary) {
  return !boundary.value.is_constant() || !boundary.coefficient.is_constant();
}

// Whether each ghost cell needs a position-dependent value or a division of its own.
bool has_expensive_ghosts(const Boundary& boundary) {
  return boundary.value.uses_space() || (boundary.kind == Boundary::Kind::robin && is_varying(boundary));
}

}  // namespace

std::optional<std::string> GpuSweep::find_violation(const Model& model, const Device& device,
                                                    const KernelConfig& config) const {
  const bool is_3d = model.problem.grid.dims == 3;
  const auto item_count = static_cast<std::size_t>(config.group_size[0]) * config.group_size[1];
  if (item_count > device.max_group_size)
    return fmt::format("work-group size {} exceeds the device limit {}", item_count, device.max_group_size);
  if (!is_3d && (config.group_size[1] != 1 || config.cells_per_item[1] != 1))
    return "group_size_y and cells_per_item_y must be 1 in 2D";
  for (int axis = 0; axis < (is_3d ? 2 : 1); ++axis) {
    if (get_stride(model, config, axis) > 0) continue;
    return fmt::format("the tile has no output cells along {} between its halos of {} cells", "xy"[axis],
                       config.depth.get_halo_width(model));
  }
  return std::nullopt;
}

SweepDefinitions GpuSweep::get_definitions(const Model& model, const Device& device, const KernelConfig& config) const {
  const Problem& problem = model.problem;
  const bool has_x_register_halo = has_register_halo() || computes_x_ghosts(model);
  // Per [axis][side], the position of the domain boundary within a block.
  std::vector<int> boundary_phases;
  for (int axis = 0; axis < 2; ++axis) {
    const bool is_used = (axis == 0 ? has_x_register_halo : has_register_halo()) && !problem.periodic[axis];
    for (const Index position : {Index{0}, problem.grid.cells[axis]}) {
      const Index phase = (position + get_overlap(model, config, axis)) % config.cells_per_item[axis];
      boundary_phases.push_back(is_used ? static_cast<int>(phase) : 0);
    }
  }
  // Separate loops for interior and boundary tiles are faster on a GPU, and an emulator tests them if `engine.tile` is
  // set. A CPU must not have them: PoCL 3.1 miscompiles branches between loops that contain barriers.
  const bool specialises = is_gpu(device) || (device.kind == DeviceKind::emulator && !problem.engine.tile.empty());
  // Slow tiles that start last would leave most compute units idle at the end of a launch.
  const bool has_slow_boundary_tiles =
      model.stages.box_stage || (problem.grid.dims == 2 && has_boundary(model, is_varying));
  return {.macros = {{"HC_CELLS_X", config.cells_per_item[0]},
                     {"HC_CELLS_Y", config.cells_per_item[1]},
                     {"HC_VECTOR_WIDTH", get_vector_width(model, config)},
                     {"HC_REGISTER_ARRAY_COUNT", get_register_array_count(model, config)},
                     {"HC_HAS_REGISTER_HALO", has_register_halo()},
                     {"HC_HAS_REGISTER_HALO_X", has_x_register_halo},
                     {"HC_SHUFFLES", uses_warp_shuffles(device, config)},
                     {"HC_SPECIALISES", specialises},
                     {"HC_UNROLL_FACTOR", config.unroll_factor},
                     {"HC_PREFETCH_DISTANCE", config.prefetch_distance},
                     {"HC_STAGED_SLICE_COUNT", config.staged_slice_count},
                     {"HC_ASYNC_COPY", device.has_async_copy && config.staged_slice_count > 0},
                     {"HC_HALO_BUFFER_SETS", config.exchange_set_count},
                     {"HC_HAS_INLINE_PTX", device.has_inline_ptx},
                     {"HC_CHEAP_GHOSTS", !has_boundary(model, has_expensive_ghosts)},
                     {"HC_BOUNDARY_TILES_FIRST", has_slow_boundary_tiles},
                     {"HC_SUBSTEP_COUNT", config.depth.get_substep_count(model)},
                     {"HC_OVERLAP_X", get_overlap(model, config, 0)},
                     {"HC_STRIDE_X", get_stride(model, config, 0)},
                     {"HC_STRIDE_Y", get_stride(model, config, 1)}},
          .vector_types = {{"hc_packed_reals", get_vector_width(model, config)}},
          .tables = {{"hc_boundary_phases[2][2]", boundary_phases}},
          .repeat_count = config.unroll_factor,
          .has_constant_pitches = problem.grid.dims == 3 && problem.grid.cells[0] * problem.grid.cells[1] >= 1 << 16};
}

void GpuSweep::append_neighbours(const Model& model, const Device& device, const KernelConfig& config,
                                 const Index3& extents, bool increase, std::vector<KernelConfig>& neighbours) const {
  const int stream_axis = model.problem.grid.dims - 1;
  for (int axis = 0; axis < std::max(1, stream_axis); ++axis) {
    double_or_halve(neighbours.emplace_back(config).cells_per_item[axis], increase);
    double_or_halve(neighbours.emplace_back(config).group_size[axis], increase);
  }
  if (stream_axis == 0) return;
  const Index length = get_tile_size(model, device, config, extents)[stream_axis];
  if (increase ? length < extents[stream_axis] : length > 1)
    neighbours.emplace_back(config).slices_per_group = static_cast<int>(increase ? 2 * length : length / 2);
  if (stream_axis == 2) {
    KernelConfig& reshaped = neighbours.emplace_back(config);
    double_or_halve(reshaped.group_size[0], increase);
    double_or_halve(reshaped.group_size[1], !increase);
  }
}

int GpuSweep::get_register_array_count(const Model& model, const KernelConfig& config) const {
  return config.depth.get_substep_count(model) == 1 ? std::max(1, model.fields.halo_count) : model.fields.written_count;
}

int GpuSweep::get_register_budget(const Model& model, const Device& device) {
  const FieldTable& fields = model.fields;
  const bool is_double = get_registers_per_real(model) == 2;
  // By dimension. A single array needs fewer registers for addresses and loads.
  const std::array budgets = fields.accessed_count > 1 ? std::array{128, 96, 128}
                             : is_double               ? std::array{256, 144, 128}
                                                       : std::array{192, 96, 128};
  int budget = budgets.at(model.problem.grid.dims - 1);
  // A high-order 2D wave in double would otherwise fuse so few substeps that it stays memory-bound.
  if (model.problem.grid.dims == 2 && is_double && fields.halo_count == 1 && fields.written_count > 1)
    budget = std::clamp(72 * model.problem.radius, budget, 192);
  return device.has_large_register_file || !is_gpu(device) ? budget : budget / 2;
}

bool GpuSweep::uses_warp_shuffles(const Device& device, const KernelConfig& config) {
  const auto [size_x, size_y] = config.group_size;
  return device.has_warp_shuffle && device.warp_size % size_x == 0 && size_x * size_y % device.warp_size == 0;
}

int GpuSweep::estimate_cell_registers(const Model& model, const KernelConfig& config) const {
  const auto [columns, rows] = config.cells_per_item;
  const int radius = model.problem.radius;
  const int halo_width = model.problem.plugin.box && has_register_halo() ? 2 * radius : 0;
  const int cells_with_halo = (columns + halo_width) * (rows + (model.problem.grid.dims == 3 ? halo_width : 0));
  const int pointwise_array_count = get_register_array_count(model, config) - model.fields.halo_count;
  return config.depth.get_substep_count(model) * get_registers_per_real(model) * std::max(1, radius) *
         (2 * model.fields.halo_count * cells_with_halo + pointwise_array_count * columns * rows);
}

Index GpuSweep::get_overlap(const Model& model, const KernelConfig& config, int axis) const {
  return has_register_halo()
             ? round_up(config.depth.get_halo_width(model), axis > 0 ? 1 : get_vector_width(model, config))
             : 0;
}

Index GpuSweep::get_stride(const Model& model, const KernelConfig& config, int axis) const {
  const Index block_size = config.cells_per_item[axis];
  const Index halo_cells =
      has_register_halo() ? get_overlap(model, config, axis) + config.depth.get_halo_width(model) : 0;
  return (config.group_size[axis] * block_size - halo_cells) / block_size * block_size;
}

void GpuSweep::widen_tile(const Model& model, const Device& device, KernelConfig& config) const {
  for (int axis = 0; axis < (model.problem.grid.dims == 3 ? 2 : 1); ++axis) {
    while (get_stride(model, config, axis) < std::max<Index>(1, get_overlap(model, config, axis))) {
      const auto item_count = static_cast<std::size_t>(config.group_size[0]) * config.group_size[1];
      const bool can_grow_group = 2 * item_count <= std::min<std::size_t>(256, device.max_group_size);
      (can_grow_group ? config.group_size : config.cells_per_item)[axis] *= 2;
    }
  }
}

Index3 GpuSweep::get_streamed_tile_size(const Model& model, const Device& device, const KernelConfig& config,
                                        const Index3& extents, Index overhead, Index max_length_in_halos) const {
  const int stream_axis = model.problem.grid.dims - 1;
  Index3 size{1, 1, 1};
  Index tiles_per_slice = 1;
  for (int axis = 0; axis < stream_axis; ++axis) {
    size[axis] = get_stride(model, config, axis);
    tiles_per_slice *= divide_up(extents[axis], size[axis]);
  }
  Index resident_group_count = device.compute_units;
  if (is_gpu(device)) {
    const int item_registers = std::min(device.max_registers_per_item, 48 + 2 * estimate_cell_registers(model, config));
    const int group_registers = item_registers * config.group_size[0] * config.group_size[1];
    resident_group_count *= std::clamp(device.registers_per_unit / group_registers, 1, device.max_groups_per_unit);
  }
  const Index max_length = max_length_in_halos * std::max<Index>(4, config.depth.get_halo_width(model));
  size[stream_axis] = config.slices_per_group > 0 ? config.slices_per_group
                                                  : choose_tile_length(extents[stream_axis], tiles_per_slice,
                                                                       resident_group_count, overhead, max_length);
  return size;
}

}  // namespace halocline
