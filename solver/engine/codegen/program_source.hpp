// Assembles a worker's two programs from generated declarations, the engine's kernels and the plugin.
#pragma once

#include <string>

#include "devices/device.hpp"
#include "engine/codegen/sweep_macros.hpp"
#include "engine/model/model.hpp"
#include "engine/planning/kernel_config.hpp"

namespace halocline {

struct KernelSource {
  std::string text;
  int plugin_line = 0;  // where the plugin starts, counting from 1
};

// Ghost cells, initial values, outputs, reductions, sources and probes.
KernelSource generate_auxiliary_source(const Model& model, const Device& device, const KernelConfig& kernel_config);
// kernels/auxiliary/sample_step.cl for `model`, which is a float problem's copy in double.
KernelSource generate_double_sampling_source(const Model& model, const Device& device);
KernelSource generate_sweep_source(const Model& model, const Device& device, const KernelConfig& kernel_config);

// The work-items in a group of the auxiliary kernels.
int get_auxiliary_group_size(const Device& device);

}  // namespace halocline
