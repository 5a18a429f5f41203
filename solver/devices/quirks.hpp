// Everything that depends on which vendor made a device or its driver.
#pragma once

#include <string>

#include "devices/device.hpp"

namespace halocline {

// Sets the properties that the standard queries report incorrectly or not at all.
void apply_quirks(Device& device);

// Whether kernels from different queues must not overlap, even on different devices of that driver.
bool runs_one_kernel_at_a_time(const Device& device);

// Whether a plugin's pow and pown are replaced by the engine's faster ones, which compute in double.
bool has_slow_powers(const Device& device);

// The non-standard build options for this driver, with a leading space.
std::string get_driver_build_options(const Device& device);

// Call before the first use of OpenCL under mpirun. Limits the driver's threads and gives each rank its own cache.
void configure_drivers_for_rank(int rank, int cores);

// The advice in the error message for platforms without any device.
std::string get_no_device_advice();

}  // namespace halocline
