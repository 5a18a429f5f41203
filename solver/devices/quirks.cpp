#include "devices/quirks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cstdlib>

#include "devices/query.hpp"

namespace halocline {
namespace {

// PCI vendor IDs
constexpr cl_uint amd = 0x1002;
constexpr cl_uint intel = 0x8086;
constexpr cl_uint nvidia = 0x10de;

bool is_pocl(const Device& device) { return device.platform == "Portable Computing Language"; }

// These claim to be GPUs or accelerators and run on the host, slowly.
bool is_emulator(const Device& device) {
  return std::ranges::any_of(
      std::array{"oclgrind", "emulation", "llvmpipe", "swiftshader"},
      [&](const char* substring) { return boost::icontains(device.platform + " " + device.name, substring); });
}

// NVIDIA's major and minor version, or zeros.
std::pair<cl_uint, cl_uint> get_compute_capability(const Device& device) {
  if (!has_extension(device, "cl_nv_device_attribute_query")) return {};
  return {query<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
          query<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)};
}

int get_nvidia_lane_count(const Device& device) {
  const auto [major, minor] = get_compute_capability(device);
  const bool narrow = major == 7 || ((major == 6 || major == 8) && minor == 0);  // Volta, Turing, P100, A100
  return narrow ? 64 : 128;
}

// A GPU reports the vector width of one work-item, not how many of them a compute unit runs at once.
int get_gpu_lane_count(const Device& device) {
  switch (query<cl_uint>(device, CL_DEVICE_VENDOR_ID)) {
    case nvidia:
      return get_nvidia_lane_count(device);
    case amd:
      return 64;
    case intel:
      return 8;
    default:
      return 32;
  }
}

std::string get_bus_address(const Device& device) {
  if (!has_extension(device, "cl_khr_pci_bus_info")) return "";
  const auto pci = query<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR);
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function);
}

std::string get_pocl_cache_directory() {
  for (const auto& [variable, suffix] :
       {std::pair{"POCL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/pocl/kcache"}, {"HOME", "/.cache/pocl/kcache"}}) {
    if (const char* directory = std::getenv(variable); directory != nullptr && *directory != '\0')
      return directory + std::string(suffix);
  }
  return "/tmp/pocl/kcache";
}

}  // namespace

void apply_quirks(Device& device) {
  if (is_emulator(device)) device.kind = DeviceKind::emulator;
  if (device.kind != DeviceKind::gpu) return;
  device.lanes = get_gpu_lane_count(device);
  device.bus_address = get_bus_address(device);
  // Only NVIDIA's own compiler takes inline PTX; other platforms also drive its cards.
  if (device.platform != "NVIDIA CUDA") return;
  device.has_inline_ptx = device.has_warp_shuffle = device.has_large_register_file = true;
  device.has_async_copy = get_compute_capability(device).first >= 8;
}

// PoCL reloads a kernel for each larger launch, updates the reference count of the wrong copy when launches overlap,
// and aborts. Its CPU devices share one thread pool, so serialising launches costs little.
bool runs_one_kernel_at_a_time(const Device& device) { return device.kind == DeviceKind::cpu && is_pocl(device); }

bool has_slow_powers(const Device& device) {
  return device.kind == DeviceKind::cpu && is_pocl(device) && device.has_double;
}

// Clang prints "2 errors generated." on standard error unless carets are off.
std::string get_driver_build_options(const Device& device) {
  // PoCL validates options split at spaces, but passes them on split at any whitespace. Otherwise this is a macro.
  if (is_pocl(device)) return " -DHC_QUIET=\t-fno-caret-diagnostics";
  // Oclgrind cannot interpret the 128-bit integers that optimising leaves, nor the alias scopes that inlining does.
  if (device.platform == "Oclgrind") return " -fno-caret-diagnostics -cl-opt-disable -Dalways_inline=";
  return "";
}

// PoCL starts a thread per core of the host, whatever the process is bound to, and processes that build the same
// program concurrently can corrupt each other's files in its cache.
void configure_drivers_for_rank(int rank, int cores) {
  if (std::getenv("POCL_CPU_MAX_CU_COUNT") == nullptr)
    setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(cores).c_str(), 0);
  if (rank > 0) setenv("POCL_CACHE_DIR", fmt::format("{}/rank-{}", get_pocl_cache_directory(), rank).c_str(), 1);
}

std::string get_no_device_advice() {
  return "repair your GPU's driver, or install pocl-opencl-icd to use the CPU; PoCL lists no device unless it can "
         "write its cache, which POCL_CACHE_DIR can move to a writable directory";
}

}  // namespace halocline
