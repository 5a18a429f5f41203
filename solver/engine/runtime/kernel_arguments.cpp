#include "engine/runtime/kernel_arguments.hpp"

#include "engine/abi.hpp"
#include "engine/runtime/device_memory.hpp"

namespace halocline {

KernelArguments::KernelArguments(const Model& model, const Device& device, const cl::CommandQueue& queue)
    : model_(model),
      device_(device),
      queue_(queue),
      high_precision_constants_(upload_reals(queue, model.formulas.numbers, get_highest_precision(device))),
      constants_(upload_reals(queue, model.formulas.reals, model.problem.precision)),
      boundary_tables_(allocate_buffer(queue, device, (model.formulas.boundary_table_size + 1) * model.real_bytes())),
      source_cells_(upload_values(queue, model.points.source_cells)),
      faults_(allocate_buffer(queue, device, sizeof(cl_int))),
      time_capacity_(model.is_time_dependent ? std::max(initial_buffer_capacity, 2 * model.get_time_column_count())
                                             : 0),
      time_rows_(upload_reals(queue, std::vector<double>(time_capacity_), get_highest_precision(device))) {}

void KernelArguments::set_time_table(const TimeTable& time_table) {
  dt_ = time_table.dt;
  limit_fraction_ = time_table.limit_fraction;
  if (!model_.is_time_dependent) return;
  if (std::ssize(time_table.time_rows) > time_capacity_) {
    time_capacity_ = 2 * std::ssize(time_table.time_rows);
    time_rows_ = upload_reals(queue_, std::vector<double>(time_capacity_), get_highest_precision(device_));
  }
  write_reals(queue_, time_rows_, time_table.time_rows, get_highest_precision(device_));
}

cl_uint KernelArguments::bind(cl::Kernel& kernel, const FieldStorage& storage, Index time_row) const {
  cl_uint index = 0;
  const auto append = [&](const auto&... values) { (kernel.setArg(index++, values), ...); };
  const ArrayLayout& layout = storage.layout;
  const hc_Subdomain subdomain{to_abi(model_.problem.grid.cells),
                               {layout.origin, {layout.pitch[0], layout.pitch[1], layout.pitch[2]}},
                               to_abi(layout.owned),
                               to_abi(layout.padded),
                               model_.get_time_column_count(),
                               std::ssize(model_.points.source_cells)};
  append(subdomain, high_precision_constants_, constants_, time_rows_, time_row, boundary_tables_, source_cells_,
         faults_);
  if (model_.problem.precision == Precision::double_) {
    append(dt_, limit_fraction_);
  } else {
    append(static_cast<float>(dt_), static_cast<float>(limit_fraction_));
  }
  // Array 0 replaces the arrays without buffers: kernels never write those, and discard what they read from them.
  for (const cl::Buffer& buffer : storage.in) append(buffer() != nullptr ? buffer : storage.in[0]);
  for (int array = 0; array < model_.fields.written_count; ++array)
    append(storage.get_output(array < std::ssize(storage.out) ? array : 0));
  return index;
}

int KernelArguments::take_faults() const {
  cl_int faults = 0;
  queue_.enqueueReadBuffer(faults_, CL_TRUE, 0, sizeof faults, &faults);
  if (faults != 0) queue_.enqueueFillBuffer(faults_, cl_int{0}, 0, sizeof faults);
  return faults;
}

}  // namespace halocline
