#include "engine/runtime/auxiliary_kernels.hpp"

#include "devices/program.hpp"
#include "engine/runtime/device_memory.hpp"

namespace halocline {
namespace {

Index get_max_group_count(const Device& device) {
  return Index{device.compute_units} * (device.kind == DeviceKind::gpu ? 16 : 4);
}

cl::Program build_auxiliary_program(const DeviceContext& device_context, const KernelConfig& kernel_config) {
  try {
    return device_context.build(generate_auxiliary_source(device_context.model, device_context.device, kernel_config));
  } catch (const BuildError& error) {
    throw InputError(error.what());
  }
}

}  // namespace

AuxiliaryKernels::AuxiliaryKernels(const DeviceContext& device_context, const KernelConfig& kernel_config)
    : program(build_auxiliary_program(device_context, kernel_config)),
      ghost_fill(device_context, program),
      device_context_(&device_context),
      evaluate_(program, "hc_evaluate"),
      reduce_all_(program, "hc_reduce_all"),
      reduce_limit_(program, "hc_reduce_limit"),
      partial_results_(
          allocate_buffer(device_context.queue, device_context.device,
                          sizeof(double) * get_max_group_count(device_context.device) *
                              ReductionValues::get_count(device_context.model, ReductionValues::Scope::all))) {}

void AuxiliaryKernels::evaluate(FieldStorage storage, Range slices, hc_EvaluationMode mode, int index,
                                const cl::Buffer& result, Index time_row) {
  Box& box = storage.layout.owned;
  box = box.replace_range(storage.layout.axis, slices);
  device_context_->launch(evaluate_, storage, plan_launch(box, time_row), static_cast<cl_int>(mode), cl_int{index},
                          result);
}

ReductionValues AuxiliaryKernels::reduce(const FieldStorage& storage, ReductionValues::Scope scope, Index time_row) {
  const DeviceContext::Launch options = plan_launch(storage.layout.owned, time_row);
  device_context_->launch(scope == ReductionValues::Scope::all ? reduce_all_ : reduce_limit_, storage, options,
                          partial_results_);

  const int count = ReductionValues::get_count(device_context_->model, scope);
  const std::vector<double> results = read_reals(device_context_->queue, partial_results_, options.group_count * count,
                                                 get_highest_precision(device_context_->device));
  ReductionValues total;
  ReductionValues part{std::vector<double>(count)};
  for (Index group = 0; group < options.group_count; ++group) {
    for (int index = 0; index < count; ++index) part.values[index] = results[index * options.group_count + group];
    total.combine(device_context_->model, part);
  }
  return total;
}

DeviceContext::Launch AuxiliaryKernels::plan_launch(const Box& box, Index time_row) const {
  const Device& device = device_context_->device;
  const Index chunk_count = divide_up(box.extent(0), HC_CHUNK_CELLS) * box.extent(1) * box.extent(2);
  // Waking another CPU core takes as long as computing several thousand cells.
  const Index useful_count =
      device.kind == DeviceKind::cpu ? divide_up(box.volume(), Index{4} * HC_CHUNK_CELLS) : chunk_count;
  return {std::min({chunk_count, useful_count, get_max_group_count(device)}), get_auxiliary_group_size(device),
          time_row};
}

}  // namespace halocline
