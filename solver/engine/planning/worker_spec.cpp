#include "engine/planning/worker_spec.hpp"

#include "engine/comm/communicator.hpp"
#include "engine/planning/kernel_selection.hpp"

namespace halocline {

WorkerSpecs describe_workers(const Model& model, const Selection& selection, int rank, Sweep sweep) {
  WorkerSpecs specs;
  for (const Device& device : selection.devices) {
    const Sweep family = choose_family(model, device, sweep);
    WorkerSpec spec{.rank = rank,
                    .device_index = device.index,
                    .host = get_host_id(),
                    .hardware = device.bus_address.empty() ? static_cast<std::size_t>(device.index)
                                                           : std::hash<std::string>{}(device.bus_address),
                    .is_cpu = device.kind == DeviceKind::cpu,
                    .shares_host_memory = device.shares_host_memory || device.kind == DeviceKind::cpu,
                    .is_optional = selection.automatic && !specs.empty(),
                    .rounds_correctly =
                        device.has_double && (device.rounds_correctly || model.problem.precision == Precision::double_),
                    .operations_per_second = 1e6 * std::max(1, device.clock_mhz) * device.compute_units * device.lanes,
                    .memory_bytes = device.memory_bytes,
                    .max_buffer_bytes = device.max_buffer_bytes,
                    .family = family,
                    .depth = choose_depth(model, device, family)};
    device.name.copy(spec.name.data(), spec.name.size() - 1);
    specs.push_back(spec);
  }
  return specs;
}

}  // namespace halocline
