// The descriptor of a sweep kernel: all that kernel selection, code generation, launching and tuning know about it.
// sweeps/ has one descriptor per kernel. Their constants come from measurements on an H100 and on CPUs with AVX-512.
#pragma once

#include <bit>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/planning/kernel_config.hpp"

namespace halocline {

struct TuningParameter {
  const char* name;  // in error messages and in the tuning cache
  int& (*access)(KernelConfig& config);
  int min_value = 1;
  int max_value = std::numeric_limits<int>::max();

  [[nodiscard]] int get(KernelConfig config) const { return access(config); }
};

// The accessor of a TuningParameter: a member of KernelConfig, or the element `axis` of one.
template <auto member, int... axis>
int& access_member(KernelConfig& config) {
  if constexpr (sizeof...(axis) == 0) {
    return config.*member;
  } else {
    return std::get<axis...>(config.*member);
  }
}

// The compile-time constants of one kernel, which codegen/sweep_macros.cpp writes as OpenCL C.
struct SweepDefinitions {
  struct Constant {
    template <typename Integer>
    Constant(std::string_view identifier, Integer integer) : name(identifier), value(static_cast<Index>(integer)) {}
    std::string_view name;
    Index value;
  };

  std::vector<Constant> macros{};
  std::vector<Constant> vector_types{};                                 // typedefs, with their widths in reals
  std::vector<std::pair<std::string_view, std::vector<int>>> tables{};  // declarators, with their values
  int repeat_count = 0;                                                 // of HC_REPEATED; 0 leaves it undefined
  bool uses_ring = false;             // whether intermediate substeps are stored in a ring buffer
  bool has_constant_pitches = false;  // saves index arithmetic, but costs a build per slice size
};

class SweepKernel {
 public:
  // How tiles are assigned to work-groups, which determines the kernel's last arguments.
  enum class Scheduling {
    fixed_tiles,     // one work-group per tile, whose size is a compile-time constant
    streamed_tiles,  // one work-group per tile, whose slice count is an argument
    tile_queue,      // one work-group per compute unit, with scratch memory; an atomic counter assigns the tiles
  };
  struct Traits {
    KernelConfig::Kernel id;
    const char* name;
    const char* source_path;  // relative to kernels/
    Sweep family;             // the value of `engine.sweep` that selects it
    int min_dims = 1;
    int max_dims = 3;
    std::vector<TuningParameter> parameters;  // in the order of `engine.tile`
    Scheduling scheduling = Scheduling::fixed_tiles;
    bool reads_ghost_cells = false;        // from the buffers; otherwise it evaluates the boundary conditions itself
    bool supports_in_place = false;        // see InPlaceUpdate
    bool needs_full_size_warm_up = false;  // PoCL compiles a kernel again for a launch of many work-groups
  };
  // Per work-group of a `tile_queue` kernel.
  struct ScratchSize {
    Index reals_per_array = 0;
    int array_count = 0;
  };

  explicit SweepKernel(Traits kernel_traits) : traits(std::move(kernel_traits)) {}
  virtual ~SweepKernel() = default;

  const Traits traits;

  // Constraints. `find_violation` describes one that the tuning parameters violate, other than their ranges.
  [[nodiscard]] virtual bool supports_depth(const Model&, BlockingDepth) const { return true; }
  [[nodiscard]] virtual std::optional<std::string> find_violation(const Model&, const Device&,
                                                                  const KernelConfig&) const {
    return std::nullopt;
  }

  // The cost model. An empty result of `choose_config` leaves the problem to the family's next kernel.
  [[nodiscard]] virtual Index choose_substep_count(const Model&, const Device&) const { return 1; }
  [[nodiscard]] virtual std::optional<KernelConfig> choose_config(const Model& model, const Device& device,
                                                                  BlockingDepth depth) const = 0;

  // Whether it computes the x ghost cells that it needs, although it reads those of the other axes.
  [[nodiscard]] virtual bool computes_x_ghosts(const Model&) const { return false; }
  // Whether it stores the x ghost cells of the rows that it writes, so that the next pass need not fill them.
  [[nodiscard]] virtual bool writes_x_ghosts(const Model&, const KernelConfig&) const { return false; }

  [[nodiscard]] virtual SweepDefinitions get_definitions(const Model&, const Device&, const KernelConfig&) const {
    return {};
  }

  // Launch geometry for a box of `extents` cells. The first tile starts at a multiple of the slice alignment.
  [[nodiscard]] virtual Index3 get_tile_size(const Model& model, const Device& device, const KernelConfig& config,
                                             const Index3& extents) const = 0;
  [[nodiscard]] virtual Index get_slice_alignment(const KernelConfig&) const { return 1; }
  [[nodiscard]] virtual ScratchSize get_scratch_size(const Model&, const Device&, const KernelConfig&) const {
    return {};
  }

  // Candidates for the autotuner, which may be invalid: `config` translated to another kernel of the family, and
  // `config` with one parameter raised (`increase`) or lowered, appended to `neighbours`.
  [[nodiscard]] virtual std::optional<KernelConfig> get_alternative(const Model&, const Device&,
                                                                    const KernelConfig&) const {
    return std::nullopt;
  }
  virtual void append_neighbours(const Model&, const Device&, const KernelConfig&, const Index3& /*extents*/,
                                 bool /*increase*/, std::vector<KernelConfig>& /*neighbours*/) const {}
};

// All descriptors. Within a family, the order is that of preference.
std::span<const SweepKernel* const> get_sweep_kernels();

// Describes a constraint that the tuning parameters of `config` violate, if there is one.
std::optional<std::string> find_config_error(const Model& model, const Device& device, const KernelConfig& config);

// The reals per vector in the loops that the compiler vectorises.
int get_vector_lane_count(const Model& model, const Device& device);

// The slices per tile, at most `max_length`, with which `group_count` concurrent work-groups finish first. Each slice
// has `tiles_per_slice` tiles, and a tile costs `overhead` slices more than its length.
Index choose_tile_length(Index slice_count, Index tiles_per_slice, Index group_count, Index overhead, Index max_length);

// Temporal blocking does not speed up such a plugin; it only adds redundant work where tiles overlap.
inline bool is_compute_bound(const Model& model) { return model.problem.plugin.get_stencil_hook().operations > 400; }

// Whether a ghost cell along `axis` may map to another ghost cell: the axis is shorter than the stencil radius or, if
// it is periodic, than `periodic_halo`.
inline bool is_axis_thin(const Problem& problem, int axis, Index periodic_halo = 0) {
  return problem.grid.cells[axis] < (problem.periodic[axis] ? periodic_halo : problem.radius);
}
bool has_thin_axis(const Problem& problem, Index periodic_halo = 0);

// The largest power of two that does not exceed `value` clamped to [min_value, max_value].
inline int floor_power_of_two(Index value, int min_value, int max_value) {
  return static_cast<int>(std::bit_floor(static_cast<std::size_t>(std::clamp<Index>(value, min_value, max_value))));
}

inline void double_or_halve(int& value, bool increase) { value = increase ? 2 * value : value / 2; }

}  // namespace halocline
