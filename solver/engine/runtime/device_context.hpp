// A worker's command queue and program cache on one device.
#pragma once

#include <map>

#include "engine/codegen/program_source.hpp"
#include "engine/runtime/kernel_arguments.hpp"

namespace halocline {

class DeviceContext {
 public:
  // Workers on one device pass the same `shared_context`.
  DeviceContext(const Model& shared_model, Device selected_device, cl::Context shared_context, bool is_profiling);
  DeviceContext(const DeviceContext&) = delete;
  DeviceContext& operator=(const DeviceContext&) = delete;
  ~DeviceContext();

  const Model& model;
  const Device device;
  const cl::Context context;
  const cl::CommandQueue queue;

  // Returns the cached program if `source` has been built before. Throws BuildError.
  [[nodiscard]] cl::Program build(const KernelSource& source) const;
  [[nodiscard]] bool has_built(const KernelSource& source) const { return programs_.contains(source.text); }
  // A buffer of zeros in the problem's precision.
  [[nodiscard]] cl::Buffer allocate(Index real_count) const;

  struct Launch {
    Index group_count = 1;
    int group_size = 1;
    Index time_row = 0;
    cl::Event* completion = nullptr;
  };

  // `own_arguments` follow the shared ones, and must have exactly the types of the kernel's parameters.
  template <typename... Arguments>
  void launch(cl::Kernel& kernel, const FieldStorage& storage, const Launch& options,
              const Arguments&... own_arguments) const {
    cl_uint index = arguments_.bind(kernel, storage, options.time_row);
    (kernel.setArg(index++, own_arguments), ...);
    enqueue_kernel(kernel, options);
  }

  void set_time_table(const TimeTable& time_table) { arguments_.set_time_table(time_table); }
  int take_faults() const { return arguments_.take_faults(); }

 private:
  void enqueue_kernel(const cl::Kernel& kernel, const Launch& options) const;

  mutable std::map<std::string, cl::Program> programs_;  // by source text
  KernelArguments arguments_;
};

}  // namespace halocline
