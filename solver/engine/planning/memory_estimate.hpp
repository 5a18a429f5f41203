// Estimates how many slices fit in device memory.
#pragma once

#include <optional>

#include "engine/planning/worker_spec.hpp"

namespace halocline {

// The size of a buffer with halos at both ends: `fixed` bytes, plus `per_slice` bytes for each owned slice.
struct BufferBytes {
  BufferBytes(const Model& model, const BlockingDepth& depth);
  [[nodiscard]] double get_total(Index slices) const { return fixed + per_slice * static_cast<double>(slices); }
  [[nodiscard]] Index get_slice_capacity(double bytes) const {
    return static_cast<Index>(std::max(0.0, (bytes - fixed) / per_slice));
  }

  double fixed = 0;
  double per_slice = 0;
};

// A slab must be at least as thick as the halo that it sends to a neighbour.
inline Index get_min_slab_thickness(const Model& model, const BlockingDepth& depth) {
  return std::max<Index>(1, depth.get_halo_width(model));
}

// The bytes that a worker allocates for `slices`, apart from a few megabytes.
std::uint64_t get_slab_bytes(const Model& model, const BlockingDepth& depth, Range slices);

std::vector<Index> get_slice_capacities(const Model& model, const WorkerSpecs& workers, const BlockingDepth& depth);

// Halves `max_depth`, and so the halos, until the grid fits. Empty if it fits at no depth.
std::optional<BlockingDepth> find_fitting_depth(const Model& model, const WorkerSpecs& workers,
                                                BlockingDepth max_depth);

// Throws an InputError with the memory that is needed and available.
[[noreturn]] void throw_memory_error(const Model& model, const WorkerSpecs& workers,
                                     const BlockingDepth& requested_depth);

}  // namespace halocline
