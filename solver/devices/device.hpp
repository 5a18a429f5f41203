// The properties of an OpenCL device as plain data, so that ranking and planning can be tested without a device.
#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <string>
#include <vector>

namespace halocline {

enum class DeviceKind { gpu, accelerator, cpu, emulator };

struct Device {
  cl_device_id id = nullptr;
  int index = 0;  // in the ranking; `devices.use` refers to it
  std::string name;
  std::string vendor;
  std::string platform;
  std::string driver;
  DeviceKind kind = DeviceKind::cpu;
  std::string unusable;  // why it is skipped, or empty

  int compute_units = 1;
  int clock_mhz = 0;
  int vector_bytes = 16;  // of a CPU's native vectors
  std::size_t max_group_size = 1;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t local_memory_bytes = 0;  // on a CPU, the second-level cache of a core
  std::uint64_t cache_bytes = 0;         // of the last level
  bool shares_host_memory = false;
  bool has_double = false;
  bool rounds_correctly = false;  // float division and square root

  // OpenCL has no queries for these. apply_quirks sets the flags; the limits are NVIDIA's, assumed for every GPU.
  bool has_inline_ptx = false;
  bool has_warp_shuffle = false;
  bool has_async_copy = false;           // asynchronously, with `cp.async`
  bool has_large_register_file = false;  // whether a work-item can use `max_registers_per_item` without a slowdown
  int warp_size = 32;
  int max_registers_per_item = 255;  // of 32 bits
  int registers_per_unit = 65536;
  int max_groups_per_unit = 32;
  std::uint64_t local_memory_budget_bytes = 48 << 10;  // per work-group, even if the device has more

  int platform_index = 0;
  int lanes = 1;            // float operations that one compute unit starts per cycle
  std::string bus_address;  // "0000:65:00.0", if the driver reports it
};

struct Machine {
  std::vector<Device> devices;        // fastest first, unusable ones last
  std::vector<std::string> problems;  // platforms that failed, and why
};

// "gpu", "accelerator", "cpu" or "emulator"
const char* kind_name(DeviceKind kind);

// Sorts the devices fastest first and sets their indices. The sort is stable.
void rank_devices(std::vector<Device>& devices);

// Call it before starting threads. With no platform at all, a SystemError names the package to install.
Machine discover_devices();

}  // namespace halocline
