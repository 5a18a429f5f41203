// Orders devices by the speed that is estimated from their properties.
#include <algorithm>
#include <tuple>
#include <utility>

#include "devices/device.hpp"

namespace halocline {
namespace {

// Stencils are bound by memory bandwidth, so a device with its own memory ranks above one that shares the host's.
int get_tier(const Device& device) {
  if (!device.unusable.empty()) return 0;
  if (device.kind == DeviceKind::emulator) return 1;
  return device.kind == DeviceKind::cpu || device.shares_host_memory ? 2 : 3;
}

auto get_sort_key(const Device& device) {
  constexpr int assumed_clock_mhz = 1000;  // virtual machines and some drivers report none
  const int clock_mhz = device.clock_mhz > 0 ? device.clock_mhz : assumed_clock_mhz;
  const std::int64_t throughput = std::int64_t{device.compute_units} * device.lanes * clock_mhz;
  return std::tuple(get_tier(device), throughput, device.memory_bytes);
}

}  // namespace

const char* kind_name(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::gpu:
      return "gpu";
    case DeviceKind::accelerator:
      return "accelerator";
    case DeviceKind::cpu:
      return "cpu";
    case DeviceKind::emulator:
      return "emulator";
  }
  std::unreachable();
}

void rank_devices(std::vector<Device>& devices) {
  std::ranges::stable_sort(devices, std::greater{}, get_sort_key);
  int index = 0;
  for (Device& device : devices) device.index = index++;
}

}  // namespace halocline
