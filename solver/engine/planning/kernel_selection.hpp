// Selects a sweep kernel and its config for a device from the descriptors' cost models, without running anything.
#pragma once

#include "devices/device.hpp"
#include "engine/planning/kernel_config.hpp"

namespace halocline {

// `sweep` is `engine.sweep`, or the fallback after a build failure. The result is never Sweep::automatic.
Sweep choose_family(const Model& model, const Device& device, Sweep sweep);
BlockingDepth choose_depth(const Model& model, const Device& device, Sweep family);
// Applies `engine.tile`, and throws InputError if it is invalid for the kernel.
KernelConfig select_kernel_config(const Model& model, const Device& device, Sweep family, BlockingDepth depth);

}  // namespace halocline
