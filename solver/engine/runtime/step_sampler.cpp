#include "engine/runtime/step_sampler.hpp"

#include <limits>

#include "devices/program.hpp"
#include "engine/runtime/device_memory.hpp"

namespace halocline {
namespace {

constexpr const char* kernel_name = "hc_sample_step";
constexpr double perturbation = 2 * std::numeric_limits<float>::epsilon();

Problem copy_in_double(Problem problem) {
  problem.precision = Precision::double_;
  problem.probes.clear();
  return problem;
}

template <typename Real>
std::vector<double> launch_sampling(const DeviceContext& device_context, cl::Kernel& kernel,
                                    const FieldStorage& storage, const std::vector<Index>& cells, Real field_scale) {
  const Index value_count = std::ssize(cells) * (device_context.model.fields.get_first_output() +
                                                 device_context.model.fields.prognostic_count);
  const cl::Buffer samples = device_context.allocate(value_count);
  const int group_size = get_auxiliary_group_size(device_context.device);
  const Index group_count =
      std::min<Index>(divide_up(std::ssize(cells), group_size), device_context.device.compute_units);
  device_context.launch(kernel, storage, {group_count, group_size}, upload_values(device_context.queue, cells),
                        Index{std::ssize(cells)}, field_scale, samples);
  return read_reals(device_context.queue, samples, value_count, device_context.model.problem.precision);
}

}  // namespace

StepSampler::DoubleProgram::DoubleProgram(const DeviceContext& float_context)
    : problem(copy_in_double(float_context.model.problem)),
      model(problem),
      device_context(model, float_context.device, float_context.context, false) {
  try {
    kernel =
        cl::Kernel(device_context.build(generate_double_sampling_source(model, device_context.device)), kernel_name);
  } catch (const BuildError&) {
    // A plugin may rely on real being float, for instance through as_uint(). It then has no double counterpart.
  }
}

StepSampler::StepSampler(const DeviceContext& device_context, const cl::Program& program)
    : device_context_(device_context), kernel_(program, kernel_name) {}

std::vector<double> StepSampler::sample(const FieldStorage& storage, const TimeTable& time_table,
                                        const std::vector<Index>& cells, SamplePrecision precision) {
  if (cells.empty()) return {};
  if (precision == SamplePrecision::single) return launch_sampling(device_context_, kernel_, storage, cells, 1.0F);
  if (!device_context_.device.has_double) return {};
  if (!double_program_) double_program_ = std::make_unique<DoubleProgram>(device_context_);
  if (double_program_->kernel() == nullptr) return {};
  device_context_.queue.finish();  // the other queue reads the same buffers
  double_program_->device_context.set_time_table(time_table);
  return launch_sampling(double_program_->device_context, double_program_->kernel, storage, cells,
                         precision == SamplePrecision::double_ ? 1 : 1 + perturbation);
}

}  // namespace halocline
