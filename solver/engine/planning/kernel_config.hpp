// A sweep kernel with a temporal blocking depth and values for its tuning parameters. All give the same bits.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "devices/device.hpp"
#include "engine/model/model.hpp"

namespace halocline {

class SweepKernel;

// How far one pass over memory advances the solution. All workers of a run use the same depth.
struct BlockingDepth {
  int steps = 0;  // 0 means one substep, which is less than a step if a step has several stages

  [[nodiscard]] int get_substep_count(const Model& model) const { return std::max(1, steps * model.stages.count()); }
  [[nodiscard]] Index get_halo_width(const Model& model) const {
    return Index{get_substep_count(model)} * model.problem.radius;
  }
  [[nodiscard]] bool has_whole_steps(const Model& model) const { return steps > 0 || model.stages.count() == 1; }
  // The number of arrays whose values persist from one pass to the next.
  [[nodiscard]] int get_stored_array_count(const Model& model) const {
    return has_whole_steps(model) ? model.fields.prognostic_count : model.fields.written_count;
  }
  [[nodiscard]] int get_next_substep_count(const Model& model, Index remaining_substeps) const {
    return static_cast<int>(std::min<Index>(get_substep_count(model), remaining_substeps));
  }
  bool operator==(const BlockingDepth&) const = default;
};

struct KernelConfig {
  // Each has a descriptor in sweeps/.
  enum class Kernel { plain, cpu_line, cpu_stream, gpu_line, gpu_stream, gpu_direct };
  Kernel kernel = Kernel::plain;
  BlockingDepth depth;

  // Storage for the tuning parameters. A descriptor lists those of its kernel; the others keep these defaults.
  std::array<int, 2> group_size{1, 1};      // work-items along x and y
  std::array<int, 2> cells_per_item{1, 1};  // the block of cells that a work-item holds in registers
  int prefetch_distance = 0;                // in slices
  int staged_slice_count = 0;               // slices in flight from global to local memory
  int exchange_set_count = 0;  // sets of local halo buffers for all substeps at once; 0 exchanges once per substep
  int unroll_factor = 1;       // slices or substeps per iteration of the main loop
  int slices_per_group = 0;    // 0 chooses the value that loads the compute units evenly
  std::array<int, 3> max_tile_size{1, 1, 1};
  int slices_per_block = 1;   // slices that a substep advances before the next substep starts
  int jam_factor = 1;         // slices that one row loop computes (unroll-and-jam)
  int interleave_factor = 1;  // vectors per iteration of a row loop

  [[nodiscard]] const SweepKernel& get_descriptor() const;
  // Shorthands for the descriptor's properties; see SweepKernel.
  [[nodiscard]] Sweep get_family() const;
  [[nodiscard]] bool reads_ghost_cells() const;
  [[nodiscard]] bool computes_x_ghosts(const Model& model) const;
  [[nodiscard]] bool writes_x_ghosts(const Model& model) const;
  // Whether a pass applies the stage's InPlaceUpdate.
  [[nodiscard]] bool updates_in_place(const Model& model) const;

  // The tuning parameters in the order of `engine.tile`. `values` may be a prefix of that list.
  [[nodiscard]] std::vector<int> get_parameter_values() const;
  void set_parameter_values(const std::vector<int>& values);

  bool operator==(const KernelConfig&) const = default;
};

// The value of `engine.sweep`.
const char* name_of(Sweep sweep);
const char* name_of(KernelConfig::Kernel kernel);

}  // namespace halocline
