// Lists the devices of every OpenCL platform. A failing platform or device does not hide the others.
#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>

#include "common/error.hpp"
#include "devices/device.hpp"
#include "devices/program.hpp"
#include "devices/query.hpp"
#include "devices/quirks.hpp"

namespace halocline {
namespace {

std::string query_text(const Device& device, cl_device_info property) {
  return boost::trim_copy(query<std::string>(device, property));
}

int query_count(const Device& device, cl_device_info property) {
  return static_cast<int>(query<cl_uint>(device, property));
}

DeviceKind get_device_kind(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceKind::gpu;
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu : DeviceKind::accelerator;
}

std::string get_unusable_reason(const Device& device) {
  if (query<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE) return "its driver reports it as unavailable";
  if (query<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "its driver has no compiler";
  const std::string language = query_text(device, CL_DEVICE_OPENCL_C_VERSION);
  if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1")) {
    return fmt::format("it has {} and 1.2 is needed", language);
  }
  return "";
}

void read_properties(Device& device) {
  device.name = query_text(device, CL_DEVICE_NAME);
  device.vendor = query_text(device, CL_DEVICE_VENDOR);
  device.driver = query_text(device, CL_DRIVER_VERSION);
  device.kind = get_device_kind(query<cl_device_type>(device, CL_DEVICE_TYPE));
  device.unusable = get_unusable_reason(device);
  device.compute_units = query_count(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  device.clock_mhz = query_count(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  device.lanes = std::max(1, query_count(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT));
  device.vector_bytes = std::max(device.vector_bytes, device.lanes * static_cast<int>(sizeof(float)));
  device.max_group_size = query<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  device.memory_bytes = query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  device.max_buffer_bytes = query<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.local_memory_bytes = query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  device.cache_bytes = query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  device.shares_host_memory = query<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
  device.has_double = has_extension(device, "cl_khr_fp64");
  device.rounds_correctly =
      (query<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  apply_quirks(device);
}

void add_platform(const cl::Platform& platform, int platform_index, Machine& machine) {
  std::string name = fmt::format("number {}", platform_index);
  std::vector<cl::Device> handles;
  try {
    name = boost::trim_copy(platform.getInfo<CL_PLATFORM_NAME>());
    platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
  } catch (const cl::Error& error) {
    machine.problems.push_back(fmt::format("platform {} is skipped: {}", name, describe(error)));
    return;
  }
  for (const cl::Device& found : handles) {
    Device& device = machine.devices.emplace_back();
    device.id = found();
    device.platform = name;
    device.platform_index = platform_index;
    try {
      read_properties(device);
    } catch (const cl::Error& error) {
      device.unusable = describe(error);
    }
  }
}

std::vector<cl::Platform> list_platforms() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  return platforms;
}

}  // namespace

Machine discover_devices() {
  Machine machine;
  const std::vector<cl::Platform> platforms = list_platforms();
  int platform_index = 0;
  for (const cl::Platform& platform : platforms) add_platform(platform, platform_index++, machine);
  if (platforms.empty()) {
    throw SystemError(
        "no OpenCL platform was found; install pocl-opencl-icd to use the CPU, or your GPU's OpenCL driver");
  }
  if (machine.devices.empty()) {
    machine.problems.emplace_back("no OpenCL platform has a device");
    throw SystemError(fmt::format("{}; {}", fmt::join(machine.problems, ", "), get_no_device_advice()));
  }
  rank_devices(machine.devices);
  return machine;
}

}  // namespace halocline
