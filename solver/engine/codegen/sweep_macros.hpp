// The macros that configure a sweep kernel for a device and a KernelConfig.
#pragma once

#include <string>

#include "devices/device.hpp"
#include "engine/model/model.hpp"
#include "engine/planning/kernel_config.hpp"

namespace halocline {

// The macros that the auxiliary kernels share with the sweep.
std::string generate_pass_macros(const Model& model, const Device& device, const KernelConfig& kernel_config);
// All macros of the sweep's program, including those of generate_pass_macros.
std::string generate_sweep_macros(const Model& model, const Device& device, const KernelConfig& kernel_config);

}  // namespace halocline
