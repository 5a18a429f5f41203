#include "engine/runtime/device_context.hpp"

#include "devices/program.hpp"
#include "devices/query.hpp"
#include "engine/codegen/source_builder.hpp"
#include "engine/runtime/device_memory.hpp"
#include "plugin/build_log.hpp"

namespace halocline {

DeviceContext::DeviceContext(const Model& shared_model, Device selected_device, cl::Context shared_context,
                             bool is_profiling)
    : model(shared_model),
      device(std::move(selected_device)),
      context(std::move(shared_context)),
      queue(context, handle(device), is_profiling ? CL_QUEUE_PROFILING_ENABLE : 0),
      arguments_(model, device, queue) {}

// The C function does not throw. An earlier call has already reported any failure of the queue.
DeviceContext::~DeviceContext() { clFinish(queue()); }

cl::Program DeviceContext::build(const KernelSource& source) const {
  if (has_built(source)) return programs_.at(source.text);
  try {
    return programs_[source.text] = build_program(context, device, source.text, model.problem.precision);
  } catch (const BuildError& error) {
    throw BuildError(
        map_build_log(map_kernel_locations(error.what(), source.text), model.problem.plugin, source.plugin_line));
  }
}

cl::Buffer DeviceContext::allocate(Index real_count) const {
  return allocate_buffer(queue, device, real_count * model.real_bytes());
}

void DeviceContext::enqueue_kernel(const cl::Kernel& kernel, const Launch& options) const {
  halocline::launch(queue, device, kernel, cl::NDRange(options.group_count * options.group_size),
                    cl::NDRange(options.group_size), nullptr, options.completion);
}

}  // namespace halocline
