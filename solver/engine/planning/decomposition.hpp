// Chooses the devices, their slabs and the temporal blocking depth from WorkerSpecs alone, without using a device.
#pragma once

#include <string>
#include <vector>

#include "engine/planning/partition.hpp"
#include "engine/planning/worker_spec.hpp"

namespace halocline {

struct Decomposition {
  std::vector<WorkerSpec> workers;  // in order along the slab axis
  std::vector<Range> slices;
  std::vector<Index> max_slice_counts;  // per worker, the limit that its memory sets
  BlockingDepth depth;
  bool uses_load_balancing = false;  // whether measured speeds should trigger repartitioning
  std::vector<std::string> notes;

  // The partition that is proportional to `speeds`, within the limits of each worker.
  [[nodiscard]] std::vector<Range> split(const Model& model, const std::vector<double>& speeds) const;
};

// Throws InputError if the grid does not fit.
Decomposition decompose_grid(const Model& model, const std::vector<WorkerSpec>& specs);

}  // namespace halocline
