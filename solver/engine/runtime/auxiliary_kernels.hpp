// The program that every sweep kernel needs besides its own: ghost fill, evaluation of formulas and hooks, reductions.
#pragma once

#include "engine/model/reduction_values.hpp"
#include "engine/runtime/ghost_fill.hpp"

namespace halocline {

class AuxiliaryKernels {
 public:
  // Throws InputError if the plugin does not compile.
  AuxiliaryKernels(const DeviceContext& device_context, const KernelConfig& kernel_config);

  cl::Program program;
  GhostFill ghost_fill;

  // Writes a value for each cell of `slices` to `result`. `index` is that of the formula for HC_EVALUATE_FORMULA, and
  // that of the variable for a hook.
  void evaluate(FieldStorage storage, Range slices, hc_EvaluationMode mode, int index, const cl::Buffer& result,
                Index time_row);
  // Waits for the queue.
  ReductionValues reduce(const FieldStorage& storage, ReductionValues::Scope scope, Index time_row);

 private:
  [[nodiscard]] DeviceContext::Launch plan_launch(const Box& box, Index time_row) const;

  const DeviceContext* device_context_;
  cl::Kernel evaluate_, reduce_all_, reduce_limit_;
  cl::Buffer partial_results_;  // by quantity, then by work-group
};

}  // namespace halocline
