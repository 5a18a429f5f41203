#include "engine/runtime/stepper.hpp"

namespace halocline {

Stepper::Stepper(const DeviceContext& device_context, const KernelConfig& kernel_config, HaloExchange& halo_exchange,
                 SteppingOptions options)
    : model_(device_context.model),
      kernel_config_(kernel_config),
      halo_exchange_(halo_exchange),
      options_(options),
      launcher_(device_context, kernel_config) {}

void Stepper::advance(Subdomain& subdomain, Index step_count, const std::vector<Index>& probe_steps) {
  const int stage_count = model_.stages.count();
  const Index substep_count = step_count * stage_count;
  auto next_probe_step = probe_steps.begin();
  for (Index substep = 0; substep < substep_count;) {
    const int pass_length = kernel_config_.depth.get_next_substep_count(model_, substep_count - substep);
    while (next_probe_step != probe_steps.end() && *next_probe_step * stage_count < substep) ++next_probe_step;
    run_pass(subdomain, {substep, static_cast<int>(substep % stage_count), pass_length},
             next_probe_step != probe_steps.end() && *next_probe_step * stage_count < substep + pass_length);
    // The first pass leaves its input in the output buffers, so the backup needs no copy.
    if (substep == 0) subdomain.swap_backup(subdomain.storage.out);
    substep += pass_length;
  }
}

void Stepper::run_pass(Subdomain& subdomain, const Pass& pass, bool samples_probes) {
  // A pass of several substeps recomputes halo cells, for which it also needs the fields that are read pointwise.
  const int exchanged_count =
      kernel_config_.depth.get_substep_count(model_) == 1 ? model_.fields.halo_count : model_.fields.prognostic_count;
  const GhostSelection selection = !kernel_config_.reads_ghost_cells() || model_.fields.halo_count == 0
                                       ? GhostSelection::periodic_only
                                   : kernel_config_.computes_x_ghosts(model_) ? GhostSelection::all_but_x
                                                                              : GhostSelection::all;
  subdomain.fill_ghosts(exchanged_count, selection, pass.row);
  if (subdomain.patches) subdomain.patches->advance(subdomain.storage, pass, samples_probes);

  const Range slices = subdomain.storage.layout.get_slices();
  const Index halo = subdomain.storage.layout.halo;
  Range interior{slices.begin + (halo_exchange_.has_neighbour(0) ? halo : 0),
                 slices.end - (halo_exchange_.has_neighbour(1) ? halo : 0)};
  if (!options_.overlaps_exchange || interior.size() < halo) interior = {slices.end, slices.end};
  sweep_slices(subdomain, pass, {slices.begin, interior.begin});
  sweep_slices(subdomain, pass, {interior.end, slices.end});
  std::vector<cl::Buffer> outputs;
  for (int array = 0; halo_exchange_.is_active() && array < exchanged_count; ++array)
    outputs.push_back(subdomain.storage.get_output(array));
  halo_exchange_.start(std::move(outputs));
  sweep_slices(subdomain, pass, interior);
  halo_exchange_.finish();

  subdomain.storage.swap_buffers();
  subdomain.has_valid_x_ghosts = kernel_config_.writes_x_ghosts(model_);
}

void Stepper::sweep_slices(Subdomain& subdomain, const Pass& pass, Range slices) {
  if (slices.empty()) return;
  launcher_.sweep(subdomain.storage, slices, pass, options_.is_profiling ? &sweep_events_.emplace_back() : nullptr);
  if (subdomain.patches) subdomain.patches->paste(subdomain.storage, pass, slices);
}

void Stepper::sweep_for_timing(const Subdomain& subdomain) {
  launcher_.sweep(subdomain.storage, subdomain.storage.layout.get_slices(),
                  {0, 0, kernel_config_.depth.get_substep_count(model_)}, &sweep_events_.emplace_back());
}

double Stepper::take_busy_seconds() {
  cl_ulong nanoseconds = 0;
  for (const cl::Event& event : std::exchange(sweep_events_, {})) {
    nanoseconds +=
        event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  }
  return 1e-9 * static_cast<double>(nanoseconds);
}

}  // namespace halocline
