// An OpenCL driver that describes devices and runs nothing: a broken platform, an empty one, and two that share a card.
#include <CL/cl_icd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <vector>

namespace {
const cl_icd_dispatch* get_dispatch_table();
}

// The loader finds a driver's functions through the first member of its objects.
struct _cl_device_id {
  const cl_icd_dispatch* dispatch = get_dispatch_table();
  const char* name = "";
  cl_uint units = 1;
  const char* extensions = "cl_khr_fp64 cl_khr_pci_bus_info";
  const char* language = "OpenCL C 1.2";
  cl_device_info denied = 0;   // a property that is false
  cl_device_info failing = 0;  // a property that cannot be read
};

struct _cl_platform_id {
  const cl_icd_dispatch* dispatch = get_dispatch_table();
  const char* name = "";
  cl_int status = CL_SUCCESS;
  std::vector<_cl_device_id> devices{};
};

namespace {

struct Reply {
  std::size_t capacity;
  void* value;
  std::size_t* size;

  cl_int bytes(const void* from, std::size_t count) const {
    if (size != nullptr) *size = count;
    if (value != nullptr) std::memcpy(value, from, std::min(count, capacity));
    return CL_SUCCESS;
  }
  cl_int operator()(const char* text) const { return bytes(text, std::strlen(text) + 1); }
  cl_int operator()(const auto& plain) const { return bytes(&plain, sizeof plain); }
};

cl_int get_platform_info(cl_platform_id platform, cl_platform_info property, std::size_t capacity, void* value,
                         std::size_t* size) {
  const Reply reply{capacity, value, size};
  if (property == CL_PLATFORM_EXTENSIONS) return reply("cl_khr_icd");
  return reply(property == CL_PLATFORM_VERSION ? "OpenCL 1.2 fake" : platform->name);
}

cl_int get_device_ids(cl_platform_id platform, cl_device_type /*type*/, cl_uint capacity, cl_device_id* ids,
                      cl_uint* count) {
  if (count != nullptr) *count = platform->devices.size();
  for (cl_uint i = 0; i < capacity && i < platform->devices.size(); ++i) ids[i] = &platform->devices[i];
  return platform->status;
}

cl_int get_device_info(cl_device_id device, cl_device_info property, std::size_t capacity, void* value,
                       std::size_t* size) {
  if (property == device->failing) return CL_OUT_OF_RESOURCES;
  const Reply reply{capacity, value, size};
  switch (property) {
    case CL_DEVICE_NAME:
      return reply(device->name);
    case CL_DEVICE_VENDOR:
    case CL_DRIVER_VERSION:
      return reply("fake");
    case CL_DEVICE_OPENCL_C_VERSION:
      return reply(device->language);
    case CL_DEVICE_EXTENSIONS:
      return reply(device->extensions);
    case CL_DEVICE_TYPE:
      return reply(cl_device_type{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return reply(device->units);
    case CL_DEVICE_PCI_BUS_INFO_KHR:
      return reply(cl_device_pci_bus_info_khr{0, device->units, 0, 0});
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
      return reply(cl_bool{property != device->denied});
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return reply(cl_bool{CL_FALSE});
    default:
      return reply(cl_ulong{1024});
  }
}

const cl_icd_dispatch* get_dispatch_table() {
  static const cl_icd_dispatch table = [] {
    cl_icd_dispatch filled{};
    filled.clGetPlatformInfo = get_platform_info;
    filled.clGetDeviceIDs = get_device_ids;
    filled.clGetDeviceInfo = get_device_info;
    filled.clRetainDevice = filled.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    filled.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* status) -> cl_context {
      *status = CL_OUT_OF_HOST_MEMORY;
      return nullptr;
    };
    return filled;
  }();
  return &table;
}

cl_int get_platform_ids(cl_uint capacity, cl_platform_id* ids, cl_uint* count) {
  static std::array<_cl_platform_id, 4> platforms{{
      {.name = "Broken", .status = CL_OUT_OF_HOST_MEMORY},
      {.name = "Empty", .status = CL_DEVICE_NOT_FOUND},
      {.name = "Vendor's",
       .devices = {{.name = "busy", .units = 94, .denied = CL_DEVICE_AVAILABLE},
                   {.name = "no compiler", .units = 93, .denied = CL_DEVICE_COMPILER_AVAILABLE},
                   {.name = "old", .units = 92, .language = "OpenCL C 1.1"},
                   {.name = "mute", .units = 91, .failing = CL_DEVICE_GLOBAL_MEM_SIZE},
                   {.name = "float only", .units = 20, .extensions = "cl_khr_fp64_like"},
                   {.name = "  card  ", .units = 80}}},
      {.name = "Other", .devices = {{.name = "card, again", .units = 80}}},
  }};
  if (count != nullptr) *count = platforms.size();
  for (cl_uint i = 0; i < capacity && i < platforms.size(); ++i) ids[i] = &platforms[i];
  return CL_SUCCESS;
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  if (name == std::string("clGetPlatformInfo")) return reinterpret_cast<void*>(get_platform_info);
  return name == std::string("clIcdGetPlatformIDsKHR") ? reinterpret_cast<void*>(get_platform_ids) : nullptr;
}
