#include "devices/program.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "devices/query.hpp"
#include "devices/quirks.hpp"

namespace halocline {
namespace {

struct LatestLaunch {
  std::mutex mutex;
  cl_command_queue queue = nullptr;
  cl::Event event;
};

std::string get_build_options(const Device& device, Precision precision) {
  // No -w: it would also suppress the warnings that kernels/stencil/plugin_api.cl turns into errors.
  std::string options = "-cl-std=CL1.2 -cl-denorms-are-zero";
  if (device.rounds_correctly) options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (precision == Precision::single) options += " -cl-single-precision-constant";
  return options + get_driver_build_options(device);
}

std::string get_error_name(cl_int code) {
#define NAMED(constant) \
  {                     \
    constant, #constant \
  }
  static const std::map<cl_int, const char*> names{NAMED(CL_DEVICE_NOT_FOUND),
                                                   NAMED(CL_DEVICE_NOT_AVAILABLE),
                                                   NAMED(CL_COMPILER_NOT_AVAILABLE),
                                                   NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                                   NAMED(CL_OUT_OF_RESOURCES),
                                                   NAMED(CL_OUT_OF_HOST_MEMORY),
                                                   NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
                                                   NAMED(CL_MEM_COPY_OVERLAP),
                                                   NAMED(CL_BUILD_PROGRAM_FAILURE),
                                                   NAMED(CL_MAP_FAILURE),
                                                   NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
                                                   NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                                   NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
                                                   NAMED(CL_INVALID_VALUE),
                                                   NAMED(CL_INVALID_DEVICE_TYPE),
                                                   NAMED(CL_INVALID_PLATFORM),
                                                   NAMED(CL_INVALID_DEVICE),
                                                   NAMED(CL_INVALID_CONTEXT),
                                                   NAMED(CL_INVALID_QUEUE_PROPERTIES),
                                                   NAMED(CL_INVALID_COMMAND_QUEUE),
                                                   NAMED(CL_INVALID_HOST_PTR),
                                                   NAMED(CL_INVALID_MEM_OBJECT),
                                                   NAMED(CL_INVALID_BINARY),
                                                   NAMED(CL_INVALID_BUILD_OPTIONS),
                                                   NAMED(CL_INVALID_PROGRAM),
                                                   NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
                                                   NAMED(CL_INVALID_KERNEL_NAME),
                                                   NAMED(CL_INVALID_KERNEL_DEFINITION),
                                                   NAMED(CL_INVALID_KERNEL),
                                                   NAMED(CL_INVALID_ARG_INDEX),
                                                   NAMED(CL_INVALID_ARG_VALUE),
                                                   NAMED(CL_INVALID_ARG_SIZE),
                                                   NAMED(CL_INVALID_KERNEL_ARGS),
                                                   NAMED(CL_INVALID_WORK_DIMENSION),
                                                   NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                                   NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                                   NAMED(CL_INVALID_GLOBAL_OFFSET),
                                                   NAMED(CL_INVALID_EVENT_WAIT_LIST),
                                                   NAMED(CL_INVALID_EVENT),
                                                   NAMED(CL_INVALID_OPERATION),
                                                   NAMED(CL_INVALID_BUFFER_SIZE),
                                                   NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
                                                   NAMED(CL_INVALID_PROPERTY),
                                                   NAMED(CL_INVALID_COMPILER_OPTIONS)};
#undef NAMED
  const auto found = names.find(code);
  return found != names.end() ? found->second : fmt::format("OpenCL error {}", code);
}

std::string get_build_log(const cl::Program& program, const Device& device) {
  try {
    std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle(device));
    if (!log.empty()) return log;
  } catch (const cl::Error&) {  // NOLINT(bugprone-empty-catch): the same as an empty log.
  }
  return describe(cl::Error(CL_BUILD_PROGRAM_FAILURE, "clBuildProgram")) + ", and left no log";
}

}  // namespace

cl::Program build_program(const cl::Context& context, const Device& device, const std::string& source,
                          Precision precision) {
  cl::Program program(context, source);
  // cl::Program::build would replace any error with that of its own query for the build log.
  const cl_int status =
      clBuildProgram(program(), 1, &device.id, get_build_options(device, precision).c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) throw BuildError(get_build_log(program, device));
  if (status != CL_SUCCESS) throw cl::Error(status, "clBuildProgram");
  return program;
}

void launch(const cl::CommandQueue& queue, const Device& device, const cl::Kernel& kernel, const cl::NDRange& global,
            const cl::NDRange& local, const std::vector<cl::Event>* after, cl::Event* done) {
  if (!runs_one_kernel_at_a_time(device)) {
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, after, done);
    return;
  }
  static auto& latest = *new LatestLaunch;  // never destroyed, since the driver may shut down first
  const std::lock_guard lock(latest.mutex);
  // The status is ignored, because the thread that owns that queue reports its failures.
  if (latest.queue != nullptr && latest.queue != queue()) clWaitForEvents(1, &latest.event());
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, after, &latest.event);
  latest.queue = queue();
  if (done != nullptr) *done = latest.event;
}

std::string describe(const cl::Error& error) {
  return fmt::format("{} failed with {}", error.what(), get_error_name(error.err()));
}

}  // namespace halocline
