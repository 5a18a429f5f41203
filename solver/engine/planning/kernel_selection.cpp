#include "engine/planning/kernel_selection.hpp"

#include <fmt/format.h>

#include "engine/planning/sweep_kernel.hpp"

namespace halocline {
namespace {

// The kernels of `family` for the grid's dimension, in order of preference.
std::vector<const SweepKernel*> find_kernels(const Model& model, Sweep family) {
  const int dims = model.problem.grid.dims;
  std::vector<const SweepKernel*> kernels;
  for (const SweepKernel* kernel : get_sweep_kernels()) {
    const SweepKernel::Traits& traits = kernel->traits;
    if (traits.family == family && traits.min_dims <= dims && dims <= traits.max_dims) kernels.push_back(kernel);
  }
  return kernels;
}

// The preferred kernel among those that support `depth` and have at least `min_parameter_count` parameters, or null.
const SweepKernel* find_kernel(const Model& model, Sweep family, BlockingDepth depth,
                               std::size_t min_parameter_count = 0) {
  for (const SweepKernel* kernel : find_kernels(model, family)) {
    if (kernel->supports_depth(model, depth) && kernel->traits.parameters.size() >= min_parameter_count) return kernel;
  }
  return nullptr;
}

// Rounds down to a power of two or three times one, which divides the automatic interval between diagnostics.
Index round_down_step_count(Index steps) {
  const Index power = floor_power_of_two(steps, 1, 512);
  return steps <= 0 ? 0 : power >= 2 && steps >= power * 3 / 2 ? power * 3 / 2 : power;
}

KernelConfig apply_tile_setting(const Model& model, const Device& device, KernelConfig config) {
  const EngineSettings& settings = model.problem.engine;
  // More values than the chosen kernel has parameters select a kernel of the family that has enough.
  if (settings.tile.size() > config.get_parameter_values().size()) {
    const SweepKernel* kernel = find_kernel(model, config.get_family(), config.depth, settings.tile.size());
    if (kernel != nullptr) config.kernel = kernel->traits.id;
  }
  const std::vector<int> defaults = config.get_parameter_values();
  config.set_parameter_values(settings.tile);
  const std::optional<std::string> error = settings.tile.size() > defaults.size()
                                               ? fmt::format("the kernel has only {} parameters", defaults.size())
                                               : find_config_error(model, device, config);
  if (!error) return config;
  throw InputError(settings.tile_where,
                   fmt::format("engine.tile = {} is invalid for {} at {} substep(s) per pass: {}; the default is {}",
                               fmt::join(settings.tile, " "), name_of(config.kernel),
                               config.depth.get_substep_count(model), *error, fmt::join(defaults, " ")));
}

}  // namespace

Sweep choose_family(const Model& model, const Device& device, Sweep sweep) {
  if (sweep == Sweep::automatic) {
    sweep = device.kind == DeviceKind::cpu        ? Sweep::cpu
            : device.kind == DeviceKind::emulator ? Sweep::plain
                                                  : Sweep::gpu;
  }
  return find_kernel(model, sweep, {0}) != nullptr ? sweep : Sweep::plain;
}

BlockingDepth choose_depth(const Model& model, const Device& device, Sweep family) {
  const Problem& problem = model.problem;
  const SweepKernel* fusing_kernel = find_kernel(model, family, {2});
  if (fusing_kernel == nullptr) return {0};
  if (problem.engine.fuse && !problem.engine.tile.empty())
    return {model.limit.forbids_fusion ? 1 : *problem.engine.fuse};

  Index steps = round_down_step_count(fusing_kernel->choose_substep_count(model, device) / model.stages.count());
  // The halo across a periodic boundary is computed redundantly, so it is limited to a quarter of the axis.
  const Index halo_per_step = Index{std::max(1, problem.radius)} * model.stages.count();
  for (int axis = 0; axis < problem.grid.dims; ++axis) {
    if (problem.periodic[axis])
      steps = std::min(steps, std::max<Index>(2, problem.grid.cells[axis] / 4 / halo_per_step));
  }
  for (const std::optional<Index> max_steps :
       {std::optional<Index>(problem.engine.fuse), problem.time.steps, problem.output.diagnostics_steps}) {
    if (max_steps) steps = std::min(steps, *max_steps);
  }
  if (model.limit.is_adaptive) steps = std::min(steps, problem.time.adapt_steps);
  if (model.limit.forbids_fusion) steps = std::min<Index>(steps, 1);
  return {static_cast<int>(steps)};
}

KernelConfig select_kernel_config(const Model& model, const Device& device, Sweep family, BlockingDepth depth) {
  std::optional<KernelConfig> config;
  for (const SweepKernel* kernel : find_kernels(model, family)) {
    if (!config) config = kernel->choose_config(model, device, depth);
  }
  const bool has_tile_setting = !model.problem.engine.tile.empty() && family != Sweep::plain;
  return has_tile_setting ? apply_tile_setting(model, device, config.value()) : config.value();
}

}  // namespace halocline
