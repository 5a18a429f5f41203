// Checks that devices run kernels from many threads at once, and measures their throughput.
#pragma once

#include <string>
#include <vector>

#include "devices/device.hpp"

namespace halocline {

struct DeviceProbe {
  std::string failure;  // empty if the device passed
  int threads = 0;
  int completed_launches = 0;  // by all threads together
  double launch_seconds = 0;   // from queueing an empty kernel to seeing it complete
  double memory_bytes_per_second = 0;
  double float_fmas_per_second = 0;
  double double_fmas_per_second = 0;   // 0 on a device without double
  double upload_bytes_per_second = 0;  // from pinned host memory
  double download_bytes_per_second = 0;
};

// One result per device. An unusable device is not run; its `failure` is the reason why it is unusable.
std::vector<DeviceProbe> probe_devices(const std::vector<Device>& devices);

}  // namespace halocline
