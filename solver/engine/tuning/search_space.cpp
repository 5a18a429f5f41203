#include "engine/tuning/search_space.hpp"

#include <algorithm>
#include <cmath>

#include "engine/planning/array_layout.hpp"
#include "engine/planning/kernel_selection.hpp"
#include "engine/planning/memory_estimate.hpp"
#include "engine/planning/sweep_kernel.hpp"

namespace halocline {
namespace {

constexpr std::array step_counts{0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512};

// Wider ghost regions and larger tiles may exceed the reserved memory by the sum of these.
constexpr double extra_memory_fraction = 0.02;
constexpr double extra_memory_bytes = 64e6;

}  // namespace

Index get_max_steps_per_pass(const Model& model) {
  const Problem& problem = model.problem;
  if (model.limit.forbids_fusion) return 1;
  const Index max_steps = step_counts.back();
  return std::min({Index{problem.engine.fuse.value_or(step_counts.back())},
                   problem.output.diagnostics_steps.value_or(max_steps),
                   model.limit.is_adaptive ? problem.time.adapt_steps : max_steps});
}

SearchSpace::SearchSpace(const Model& model, const Device& device, const KernelConfig& default_config, Range slices)
    : model_(model), device_(device), default_config_(default_config), slices_(slices) {}

std::vector<KernelConfig> SearchSpace::list_neighbours(const KernelConfig& best) const {
  if (default_config_.get_family() == Sweep::plain) return {};
  // If the reference sweep is the best so far, a neighbour of the default config may still be faster.
  const KernelConfig& centre = best.get_family() == Sweep::plain ? default_config_ : best;
  const SweepKernel& kernel = centre.get_descriptor();
  Index3 extents = model_.problem.grid.cells;
  extents[model_.problem.grid.dims - 1] = slices_.size();

  std::vector<KernelConfig> candidates;
  append_adjacent_depths(centre, candidates);
  if (const auto alternative = kernel.get_alternative(model_, device_, centre)) candidates.push_back(*alternative);
  candidates.push_back(select_kernel_config(model_, device_, Sweep::plain, {0}));
  for (const bool increase : {true, false})
    kernel.append_neighbours(model_, device_, centre, extents, increase, candidates);
  std::erase_if(candidates, [&](const KernelConfig& config) { return config == best || !is_allowed(config); });
  return candidates;
}

bool SearchSpace::is_allowed(const KernelConfig& config) const {
  if (config.get_family() == Sweep::plain)
    return model_.problem.engine.sweep == Sweep::automatic && fits_memory(config);
  return config.get_family() == default_config_.get_family() && config.depth.steps <= get_max_steps_per_pass(model_) &&
         config.get_descriptor().supports_depth(model_, config.depth) && !find_config_error(model_, device_, config) &&
         fits_memory(config);
}

void SearchSpace::append_adjacent_depths(const KernelConfig& centre, std::vector<KernelConfig>& candidates) const {
  std::optional<BlockingDepth> deeper;
  std::optional<BlockingDepth> shallower;
  for (const int steps : step_counts) {
    const BlockingDepth depth{steps};
    if (depth.get_substep_count(model_) > centre.depth.get_substep_count(model_) && !deeper) deeper = depth;
    if (depth.get_substep_count(model_) < centre.depth.get_substep_count(model_)) shallower = depth;
  }
  for (const std::optional<BlockingDepth>& depth : {deeper, shallower}) {
    if (!depth) continue;
    candidates.push_back(select_kernel_config(model_, device_, centre.get_family(), *depth));
    candidates.emplace_back(centre).depth = *depth;
  }
}

bool SearchSpace::fits_memory(const KernelConfig& config) const {
  const auto get_array_bytes = [&](const KernelConfig& candidate) {
    const Index scratch_reals = candidate.get_descriptor().get_scratch_size(model_, device_, candidate).reals_per_array;
    return static_cast<double>(get_slab_bytes(model_, candidate.depth, slices_) +
                               scratch_reals * model_.fields.written_count * device_.compute_units *
                                   model_.real_bytes());
  };
  // An upper bound on the memory of PointPatches.
  const auto get_patch_bytes = [&](const KernelConfig& candidate) {
    const Problem& problem = model_.problem;
    const auto array_count =
        (problem.sources.size() + problem.probes.size()) * 2 * model_.fields.written_count * model_.channel_count;
    return static_cast<double>(array_count * model_.real_bytes()) *
           std::pow(4 * candidate.depth.get_halo_width(model_) + 2, problem.grid.dims);
  };
  const double reserved_bytes = get_array_bytes(default_config_);
  const double extra_bytes = get_array_bytes(config) - reserved_bytes +
                             std::max(0.0, get_patch_bytes(config) - get_patch_bytes(default_config_));
  return ArrayLayout(model_, config.depth, slices_).size * model_.real_bytes() <= device_.max_buffer_bytes &&
         extra_bytes <= extra_memory_fraction * reserved_bytes + extra_memory_bytes;
}

}  // namespace halocline
