#include "engine/planning/kernel_config.hpp"

#include <utility>

#include "engine/planning/sweep_kernel.hpp"

namespace halocline {

const SweepKernel& KernelConfig::get_descriptor() const {
  return **std::ranges::find(get_sweep_kernels(), kernel, [](const SweepKernel* entry) { return entry->traits.id; });
}

Sweep KernelConfig::get_family() const { return get_descriptor().traits.family; }
bool KernelConfig::reads_ghost_cells() const { return get_descriptor().traits.reads_ghost_cells; }
bool KernelConfig::computes_x_ghosts(const Model& model) const { return get_descriptor().computes_x_ghosts(model); }
bool KernelConfig::writes_x_ghosts(const Model& model) const { return get_descriptor().writes_x_ghosts(model, *this); }

bool KernelConfig::updates_in_place(const Model& model) const {
  return get_descriptor().traits.supports_in_place && depth.get_substep_count(model) == 1 &&
         model.stages.stencil[0].in_place;
}

std::vector<int> KernelConfig::get_parameter_values() const {
  std::vector<int> values;
  for (const TuningParameter& parameter : get_descriptor().traits.parameters) values.push_back(parameter.get(*this));
  return values;
}

void KernelConfig::set_parameter_values(const std::vector<int>& values) {
  const std::vector<TuningParameter>& parameters = get_descriptor().traits.parameters;
  for (std::size_t n = 0; n < std::min(values.size(), parameters.size()); ++n) parameters[n].access(*this) = values[n];
}

const char* name_of(Sweep sweep) {
  switch (sweep) {
    case Sweep::automatic:
      return "auto";
    case Sweep::plain:
      return "plain";
    case Sweep::cpu:
      return "cpu";
    case Sweep::gpu:
      return "gpu";
  }
  std::unreachable();
}

const char* name_of(KernelConfig::Kernel kernel) { return KernelConfig{kernel, {}}.get_descriptor().traits.name; }

}  // namespace halocline
