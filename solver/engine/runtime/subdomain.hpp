// The state of one worker's part of the grid. A colour image has an independent Subdomain for each colour channel.
#pragma once

#include "engine/runtime/auxiliary_kernels.hpp"
#include "engine/runtime/halo_exchange.hpp"
#include "engine/runtime/host_transfer.hpp"
#include "engine/runtime/point_patches.hpp"

namespace halocline {

// A stored array, or a variable as the plugin's output hook computes it.
struct FieldSelector {
  int variable = 0;
  bool is_derived = false;  // whether the output hook computes it
};

class Subdomain {
 public:
  // Allocates arrays of zeros. The first three parameters must outlive this object.
  Subdomain(const DeviceContext& device_context, AuxiliaryKernels& auxiliary, HaloExchange& halo_exchange,
            const ArrayLayout& layout, const KernelConfig& kernel_config);

  FieldStorage storage;
  std::optional<PointPatches> patches;  // if the problem has sources or probes
  bool has_valid_x_ghosts = false;      // whether the last sweep wrote the x ghost cells of the owned rows

  // Moves the state to `layout`, between two steps. Slices that change their owner pass to or from the neighbours.
  void reallocate(const ArrayLayout& layout, const KernelConfig& kernel_config);
  [[nodiscard]] bool can_reuse_buffers(const ArrayLayout& layout, const KernelConfig& kernel_config) const;

  // Fills `array` from its formula or file in the config, if it has one.
  void initialize_array(int array, int colour_channel);
  // Must follow any change of the arrays other than by a step or a hook. Fills the ghost cells of the constant arrays.
  void finish_loading();
  // Replaces the fields that the start hook or the output hook assigns with their new values.
  void apply_hook(hc_EvaluationMode hook);
  // Copies each field to the arrays whose role is to hold its initial state.
  void save_initial_state();
  // Exchanges the backup arrays with the prognostic fields in `buffers`, which is `storage.in` or `storage.out`.
  void swap_backup(std::vector<cl::Buffer>& buffers);

  // Fills the ghost cells of the first `array_count` arrays. `all` skips those that are still valid.
  void fill_ghosts(int array_count, GhostSelection selection, Index time_row);
  ReductionValues reduce(ReductionValues::Scope scope, Index time_row);
  void read(FieldSelector selector, Index time_row, const ChunkSink& sink);

 private:
  void set_layout(const ArrayLayout& layout, const KernelConfig& kernel_config);
  void allocate_missing_buffers(const KernelConfig& kernel_config);
  void execute_copy(const BoxCopy& copy, const BufferView& source, const BufferView& destination) const;
  void copy_slices(const cl::Buffer& source, const cl::Buffer& destination, Range slices) const;
  void exchange_halos(int array);
  void fill_ghosts_for_hooks(Index time_row);

  const DeviceContext& device_context_;
  const Model& model_;
  AuxiliaryKernels& auxiliary_;
  HaloExchange& halo_exchange_;
};

}  // namespace halocline
