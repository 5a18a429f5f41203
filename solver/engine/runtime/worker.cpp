#include "engine/runtime/worker.hpp"

#include <cmath>
#include <cstring>

#include "common/containers.hpp"
#include "common/stopwatch.hpp"
#include "devices/program.hpp"

namespace halocline {
namespace {

template <typename Real>
std::optional<Index> find_first_non_finite(std::span<const std::byte> bytes) {
  for (std::size_t index = 0; index < bytes.size() / sizeof(Real); ++index) {
    Real value{};
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    if (!std::isfinite(value)) return index;
  }
  return std::nullopt;
}

}  // namespace

Worker::Worker(const Model& model, const Device& device, const cl::Context& context, const KernelConfig& kernel_config,
               const Neighbours& neighbours, SteppingOptions options)
    : model_(model),
      kernel_config_(kernel_config),
      options_(options),
      device_context_(model, device, context, options.is_profiling),
      auxiliary_(device_context_, kernel_config),
      halo_exchange_(device_context_, neighbours) {}

ArrayLayout Worker::create_layout(Range slices) {
  const ArrayLayout layout(model_, kernel_config_.depth, slices);
  halo_exchange_.set_layout(layout, kernel_config_.depth.get_stored_array_count(model_));
  return layout;
}

void Worker::allocate(Range slices) {
  subdomains_.clear();
  device_context_.queue.finish();
  const ArrayLayout layout = create_layout(slices);
  for (int channel = 0; channel < model_.channel_count; ++channel) {
    subdomains_.emplace_back(device_context_, auxiliary_, halo_exchange_, layout, kernel_config_);
  }
  auxiliary_.ghost_fill.tabulate_boundaries(subdomains_[0].storage);
}

void Worker::reallocate(Range slices) {
  const ArrayLayout layout = create_layout(slices);
  for (Subdomain& subdomain : subdomains_) subdomain.reallocate(layout, kernel_config_);
}

void Worker::prepare_sweep(const KernelConfig& kernel_config) {
  auto stepper = std::make_unique<Stepper>(device_context_, kernel_config, halo_exchange_, options_);
  const FieldStorage storage = subdomains_[0].storage.get_warmup_storage();
  auxiliary_.ghost_fill.fill(storage, {0, model_.fields.halo_count}, GhostSelection::all, 0);
  if (std::optional<PointPatches>& patches = subdomains_[0].patches) {
    patches->advance(storage, {}, true);
    patches->paste(storage, {}, {});
  }
  auxiliary_.reduce(storage, ReductionValues::Scope::all, 0);
  stepper->warm_up(subdomains_[0]);
  stepper_ = std::move(stepper);
  kernel_config_ = kernel_config;
}

int Worker::count_required_builds(const KernelConfig& kernel_config) const {
  return (device_context_.has_built(generate_auxiliary_source(model_, device_context_.device, kernel_config)) ? 0 : 1) +
         (device_context_.has_built(generate_sweep_source(model_, device_context_.device, kernel_config)) ? 0 : 1);
}

bool Worker::can_reuse_buffers(const KernelConfig& kernel_config) const {
  return subdomains_[0].can_reuse_buffers(ArrayLayout(model_, kernel_config.depth, get_slices()), kernel_config);
}

void Worker::switch_kernel(const KernelConfig& kernel_config) {
  // The warm-up clears the fault bits and reads the time table.
  pending_faults_ |= device_context_.take_faults();
  set_zero_time_table(1);
  stepper_.reset();
  const bool is_auxiliary_cached =
      device_context_.has_built(generate_auxiliary_source(model_, device_context_.device, kernel_config));
  std::unique_ptr<Stepper> stepper;
  try {
    stepper = std::make_unique<Stepper>(device_context_, kernel_config, halo_exchange_, options_);
    auxiliary_ = AuxiliaryKernels(device_context_, kernel_config);
  } catch (const InputError& error) {
    throw KernelConfigError(error.what());  // the plugin has compiled before, so `kernel_config` is the cause
  } catch (const cl::Error& error) {
    throw KernelConfigError(describe(error));
  }
  kernel_config_ = kernel_config;
  reallocate(get_slices());

  // The first launches of a new program are slow, and must not count towards the timing of `kernel_config`.
  if (is_auxiliary_cached) {
    stepper->warm_up(subdomains_[0]);
    stepper_ = std::move(stepper);
  } else {
    if (model_.limit.is_adaptive) auxiliary_.reduce(subdomains_[0].storage, ReductionValues::Scope::limit, 0);
    prepare_sweep(kernel_config);
  }
}

double Worker::time_pass() {
  set_zero_time_table(kernel_config_.depth.get_substep_count(model_));
  stepper_->sweep_for_timing(subdomains_[0]);
  device_context_.take_faults();
  return stepper_->take_busy_seconds();
}

void Worker::set_time_table(const TimeTable& time_table) {
  device_context_.set_time_table(time_table);
  current_time_row_ = 0;
}

void Worker::set_zero_time_table(int substep_count) {
  set_time_table({.time_rows = std::vector<double>((substep_count + 1) * model_.get_time_column_count())});
}

void Worker::load(int array, const ArraySource& source) {
  for (int channel = 0; channel < model_.channel_count; ++channel) {
    const FieldStorage& storage = subdomains_[channel].storage;
    load_array(device_context_, {storage.in[array], storage.layout}, source, channel);
  }
}

int Worker::initialize_array(int array) {
  for (int channel = 0; channel < model_.channel_count; ++channel)
    subdomains_[channel].initialize_array(array, channel);
  const CellValues* values = model_.fields.find_initial_values(array);
  return values != nullptr && std::holds_alternative<Formula>(values->from) ? device_context_.take_faults() : 0;
}

void Worker::finish_loading() {
  for (Subdomain& subdomain : subdomains_) subdomain.finish_loading();
}

void Worker::apply_hook(hc_EvaluationMode hook) {
  for (Subdomain& subdomain : subdomains_) subdomain.apply_hook(hook);
}

void Worker::save_initial_state() {
  for (Subdomain& subdomain : subdomains_) subdomain.save_initial_state();
}

int Worker::check_stencil_bounds(const TimeTable& time_table) {
  set_time_table(time_table);
  for (const Subdomain& subdomain : subdomains_) {
    auxiliary_.ghost_fill.fill(subdomain.storage, {0, model_.fields.halo_count}, GhostSelection::all, 0);
    auxiliary_.evaluate(subdomain.storage, get_slices(), HC_EVALUATE_REACH, 0, subdomain.storage.out[0], 0);
  }
  return device_context_.take_faults();
}

StepBatchResult Worker::advance(const StepBatch& batch) {
  const Stopwatch stopwatch;
  set_time_table(batch.time_table);
  current_time_row_ = batch.steps * model_.stages.count();
  for (Subdomain& subdomain : subdomains_) {
    if (subdomain.patches) subdomain.patches->reserve_samples(batch.steps + 1);
    if (batch.steps > 0) stepper_->advance(subdomain, batch.steps, batch.probe_steps);
  }

  StepBatchResult result;
  for (Subdomain& subdomain : subdomains_) {
    // A pass samples the steps that start in it, so the final state needs one more launch.
    if (!batch.probe_steps.empty() && batch.probe_steps.back() == batch.steps) {
      subdomain.fill_ghosts(model_.fields.prognostic_count, GhostSelection::periodic_only, current_time_row_);
      subdomain.patches->advance(subdomain.storage, {current_time_row_, 0, 1}, true);
    }
    if (!batch.probe_steps.empty()) append_range(result.samples, subdomain.patches->read_samples(batch.probe_steps));
    if (batch.scope != ReductionValues::Scope::nothing)
      result.reductions.combine(model_, subdomain.reduce(batch.scope, current_time_row_));
  }
  result.faults = device_context_.take_faults() | std::exchange(pending_faults_, 0);
  result.seconds = stopwatch.seconds();
  if (stepper_) result.busy_seconds = stepper_->take_busy_seconds();
  return result;
}

void Worker::restore_backup() {
  for (Subdomain& subdomain : subdomains_) {
    subdomain.swap_backup(subdomain.storage.in);
    subdomain.has_valid_x_ghosts = false;
  }
}

std::vector<double> Worker::sample_step(const TimeTable& time_table, const std::vector<Index>& cells,
                                        SamplePrecision precision) {
  const FieldStorage& storage = subdomains_[0].storage;
  if (!sampler_) sampler_.emplace(device_context_, auxiliary_.program);
  if (precision == SamplePrecision::single) {
    set_time_table(time_table);
    auxiliary_.ghost_fill.fill(storage, {0, model_.fields.halo_count}, GhostSelection::all, 0);
  }
  const auto find_slice = [&](Index slice) {
    return std::ranges::lower_bound(cells, slice * model_.problem.grid.cells_per_slice());
  };
  return sampler_->sample(storage, time_table, {find_slice(get_slices().begin), find_slice(get_slices().end)},
                          precision);
}

void Worker::read(FieldSelector selector, const FieldSink& sink) {
  for (int channel = 0; channel < model_.channel_count; ++channel) {
    subdomains_[channel].read(selector, current_time_row_, std::bind_front(std::cref(sink), channel));
  }
}

std::optional<Index> Worker::find_non_finite(FieldSelector selector) {
  std::optional<Index> cell;
  read(selector, [&](int /*channel*/, Index first_cell, std::span<const std::byte> values) {
    if (cell) return;
    cell = model_.real_bytes() == 4 ? find_first_non_finite<float>(values) : find_first_non_finite<double>(values);
    if (cell) *cell += first_cell;
  });
  return cell;
}

}  // namespace halocline
