// Builds OpenCL programs with the options that bitwise reproducibility needs.
#pragma once

#include <CL/opencl.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/grid.hpp"
#include "devices/device.hpp"

namespace halocline {

// The compiler rejected the source; what() is its log.
class BuildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// `source` is complete: it includes no file. Any thread may call this.
cl::Program build_program(const cl::Context& context, const Device& device, const std::string& source,
                          Precision precision);

// Use this instead of enqueueNDRangeKernel: PoCL aborts when two queues run one kernel at different sizes at once.
// It may wait for another queue's kernel, so no kernel may depend on a user event. `queue` is in-order.
void launch(const cl::CommandQueue& queue, const Device& device, const cl::Kernel& kernel, const cl::NDRange& global,
            const cl::NDRange& local = cl::NullRange, const std::vector<cl::Event>* after = nullptr,
            cl::Event* done = nullptr);

// "clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES"
std::string describe(const cl::Error& error);

}  // namespace halocline
