// The arguments that every kernel starts with (HC_RUN_PARAMETERS), and the buffers behind them.
#pragma once

#include "engine/runtime/field_storage.hpp"
#include "engine/runtime/time_table.hpp"

namespace halocline {

class KernelArguments {
 public:
  // All three parameters must outlive this object.
  KernelArguments(const Model& model, const Device& device, const cl::CommandQueue& queue);

  void set_time_table(const TimeTable& time_table);
  // Returns the index of the kernel's first own argument.
  cl_uint bind(cl::Kernel& kernel, const FieldStorage& storage, Index time_row) const;
  // Waits for the queue, then returns and clears the HC_*_FAULT bits that kernels have set.
  int take_faults() const;

 private:
  const Model& model_;
  const Device& device_;
  const cl::CommandQueue& queue_;
  cl::Buffer high_precision_constants_, constants_, boundary_tables_, source_cells_, faults_;
  Index time_capacity_;  // of `time_rows_`, in values
  cl::Buffer time_rows_;
  double dt_ = 1;
  double limit_fraction_ = 0;
};

}  // namespace halocline
