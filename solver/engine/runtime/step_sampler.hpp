// Computes one step at selected cells of a float run, in float and in double, to estimate its rounding error.
#pragma once

#include <memory>

#include "engine/runtime/device_context.hpp"

namespace halocline {

// The arithmetic in which a step is sampled.
enum class SamplePrecision { single, double_, perturbed_double };

class StepSampler {
 public:
  StepSampler(const DeviceContext& device_context, const cl::Program& program);

  // For each of `cells` (flat indices of owned cells): the values of all arrays and parameters, then the increments
  // of the prognostic fields. Empty if the device or the plugin does not support `precision`.
  std::vector<double> sample(const FieldStorage& storage, const TimeTable& time_table, const std::vector<Index>& cells,
                             SamplePrecision precision);

 private:
  // The same problem in double. Its kernel reads the float arrays.
  struct DoubleProgram {
    explicit DoubleProgram(const DeviceContext& float_context);

    Problem problem;
    Model model;
    DeviceContext device_context;
    cl::Kernel kernel;  // null if the plugin does not compile in double
  };

  const DeviceContext& device_context_;
  cl::Kernel kernel_;
  std::unique_ptr<DoubleProgram> double_program_;  // built on first use
};

}  // namespace halocline
