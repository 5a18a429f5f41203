// Reads one property of an OpenCL device.
#pragma once

#include <CL/opencl.hpp>
#include <string>

#include "devices/device.hpp"

namespace halocline {

// The C++ handle of a discovered device.
inline cl::Device handle(const Device& device) { return cl::Device(device.id, true); }

template <typename Value>
Value query(const Device& device, cl_device_info property) {
  Value value{};
  handle(device).getInfo(property, &value);
  return value;
}

inline bool has_extension(const Device& device, const std::string& name) {
  return (" " + query<std::string>(device, CL_DEVICE_EXTENSIONS) + " ").contains(" " + name + " ");
}

}  // namespace halocline
