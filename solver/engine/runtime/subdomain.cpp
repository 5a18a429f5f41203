#include "engine/runtime/subdomain.hpp"

namespace halocline {

using Role = FieldDescriptor::Role;

Subdomain::Subdomain(const DeviceContext& device_context, AuxiliaryKernels& auxiliary, HaloExchange& halo_exchange,
                     const ArrayLayout& layout, const KernelConfig& kernel_config)
    : device_context_(device_context),
      model_(device_context.model),
      auxiliary_(auxiliary),
      halo_exchange_(halo_exchange) {
  set_layout(layout, kernel_config);
  allocate_missing_buffers(kernel_config);
}

void Subdomain::set_layout(const ArrayLayout& layout, const KernelConfig& kernel_config) {
  storage.layout = layout;
  storage.in_place = kernel_config.updates_in_place(model_) ? model_.stages.stencil[0].in_place : std::nullopt;
  if (!model_.problem.sources.empty() || !model_.problem.probes.empty())
    patches.emplace(device_context_, auxiliary_.program, layout);
}

void Subdomain::allocate_missing_buffers(const KernelConfig& kernel_config) {
  const int stored_count = kernel_config.depth.get_stored_array_count(model_);
  storage.in.resize(model_.fields.size());
  for (int array = 0; array < model_.fields.size(); ++array) {
    if (storage.in[array]() == nullptr && (array < stored_count || model_.fields[array].role != Role::stage_storage))
      storage.in[array] = device_context_.allocate(storage.layout.size);
    if (array < stored_count) storage.out.push_back(device_context_.allocate(storage.layout.size));
  }
}

bool Subdomain::can_reuse_buffers(const ArrayLayout& layout, const KernelConfig& kernel_config) const {
  return layout.padded == storage.layout.padded &&
         kernel_config.depth.get_stored_array_count(model_) == std::ssize(storage.out);
}

void Subdomain::reallocate(const ArrayLayout& layout, const KernelConfig& kernel_config) {
  const bool reuses_buffers = can_reuse_buffers(layout, kernel_config);
  const ArrayLayout old_layout = storage.layout;
  set_layout(layout, kernel_config);
  if (!reuses_buffers) {
    // Output buffers and stage storage hold no state between steps. Releasing them leaves memory to copy one array.
    storage.out.clear();
    const Range stage_storage = model_.fields.get_copies(Role::stage_storage);
    std::fill_n(storage.in.begin() + stage_storage.begin, stage_storage.size(), cl::Buffer());
    const std::vector<BoxCopy> copies = plan_reallocation_copies(old_layout, layout);
    for (cl::Buffer& buffer : storage.in) {
      if (buffer() == nullptr) continue;
      cl::Buffer new_buffer = device_context_.allocate(layout.size);
      for (const BoxCopy& copy : copies) execute_copy(copy, {buffer, old_layout}, {new_buffer, layout});
      device_context_.queue.finish();
      buffer = std::move(new_buffer);
    }
    allocate_missing_buffers(kernel_config);
  }
  for (int array = 0; array < model_.fields.size(); ++array) exchange_halos(array);
  finish_loading();
}

void Subdomain::execute_copy(const BoxCopy& copy, const BufferView& source, const BufferView& destination) const {
  if (copy.destination_owner != Owner::self) {
    send_box(device_context_, source, copy.source, halo_exchange_.get_channel(copy.destination_owner));
  } else if (copy.source_owner != Owner::self) {
    receive_box(device_context_, destination, copy.destination, halo_exchange_.get_channel(copy.source_owner));
  } else {
    enqueue_box_copy(device_context_, source, destination, copy.source);
  }
}

void Subdomain::copy_slices(const cl::Buffer& source, const cl::Buffer& destination, Range slices) const {
  const ArrayLayout& layout = storage.layout;
  enqueue_box_copy(device_context_, {source, layout}, {destination, layout}, get_slice_box(layout, slices));
}

void Subdomain::exchange_halos(int array) {
  if (storage.in[array]() == nullptr) return;
  halo_exchange_.start({storage.in[array]});
  halo_exchange_.finish();
}

void Subdomain::initialize_array(int array, int colour_channel) {
  const CellValues* values = model_.fields.find_initial_values(array);
  if (values == nullptr) return;
  if (const auto* source = std::get_if<std::shared_ptr<const ArraySource>>(&values->from)) {
    const bool is_colour = (*source)->image() && (*source)->image()->channels > 1;
    load_array(device_context_, {storage.in[array], storage.layout}, **source, is_colour ? colour_channel : 0);
  } else {
    auxiliary_.evaluate(storage, storage.layout.get_slices_with_halos(), HC_EVALUATE_FORMULA,
                        model_.formulas.initial_formulas[array], storage.in[array], 0);
  }
}

void Subdomain::finish_loading() {
  has_valid_x_ghosts = false;
  auxiliary_.ghost_fill.fill(storage, {model_.fields.written_count, model_.fields.size()}, GhostSelection::all, 0);
}

void Subdomain::apply_hook(hc_EvaluationMode hook) {
  const Plugin& plugin = model_.problem.plugin;
  std::vector<int> assigned;
  for (int array = 0; array < model_.fields.prognostic_count; ++array) {
    if (model_.fields.is_assigned(hook == HC_EVALUATE_START ? plugin.start : plugin.output, model_.fields[array].name))
      assigned.push_back(array);
  }
  const Range slices = storage.layout.get_slices();
  fill_ghosts_for_hooks(0);
  // Every evaluation must read the old state, so the results pass through the output buffers.
  for (const int array : assigned) auxiliary_.evaluate(storage, slices, hook, array, storage.out[array], 0);
  for (const int array : assigned) copy_slices(storage.out[array], storage.in[array], slices);
  has_valid_x_ghosts = false;
  for (const int array : assigned) exchange_halos(array);
}

void Subdomain::save_initial_state() {
  for (int array = 0; array < model_.fields.size(); ++array) {
    const FieldDescriptor& copy = model_.fields[array];
    if (copy.role != Role::sponge_target && copy.role != Role::baseline) continue;
    copy_slices(storage.in[model_.fields.find_variable(copy.name)], storage.in[array],
                storage.layout.get_slices_with_halos());
  }
  finish_loading();
}

void Subdomain::swap_backup(std::vector<cl::Buffer>& buffers) {
  const Range backups = model_.fields.get_copies(Role::backup);
  std::swap_ranges(storage.in.begin() + backups.begin, storage.in.begin() + backups.end, buffers.begin());
}

void Subdomain::fill_ghosts(int array_count, GhostSelection selection, Index time_row) {
  if (selection == GhostSelection::all && has_valid_x_ghosts) selection = GhostSelection::all_but_owned_x;
  auxiliary_.ghost_fill.fill(storage, {0, array_count}, selection, time_row);
}

void Subdomain::fill_ghosts_for_hooks(Index time_row) {
  if (model_.measures_neighbours) fill_ghosts(model_.fields.halo_count, GhostSelection::all, time_row);
}

ReductionValues Subdomain::reduce(ReductionValues::Scope scope, Index time_row) {
  fill_ghosts_for_hooks(time_row);
  return auxiliary_.reduce(storage, scope, time_row);
}

void Subdomain::read(FieldSelector selector, Index time_row, const ChunkSink& sink) {
  if (selector.is_derived) {
    fill_ghosts_for_hooks(time_row);
    auxiliary_.evaluate(storage, storage.layout.get_slices(), HC_EVALUATE_OUTPUT, selector.variable, storage.out[0],
                        time_row);
  }
  read_array(device_context_, {selector.is_derived ? storage.out[0] : storage.in[selector.variable], storage.layout},
             sink);
}

}  // namespace halocline
