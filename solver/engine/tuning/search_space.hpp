// The kernel configs that the autotuner may try in place of the cost model's choice. It uses no device.
#pragma once

#include <vector>

#include "engine/planning/kernel_config.hpp"

namespace halocline {

class SearchSpace {
 public:
  // `default_config` is the cost model's choice, for which the decomposition has reserved memory.
  SearchSpace(const Model& model, const Device& device, const KernelConfig& default_config, Range slices);

  // The allowed configs that differ from `best` in depth, kernel or one parameter, the most promising first.
  [[nodiscard]] std::vector<KernelConfig> list_neighbours(const KernelConfig& best) const;
  // Whether `config` is valid, and within the user's settings and the reserved memory.
  [[nodiscard]] bool is_allowed(const KernelConfig& config) const;

 private:
  void append_adjacent_depths(const KernelConfig& centre, std::vector<KernelConfig>& candidates) const;
  [[nodiscard]] bool fits_memory(const KernelConfig& config) const;

  const Model& model_;
  const Device& device_;
  KernelConfig default_config_;
  Range slices_;
};

// The upper bound that the user's settings put on the steps per pass.
Index get_max_steps_per_pass(const Model& model);

}  // namespace halocline
