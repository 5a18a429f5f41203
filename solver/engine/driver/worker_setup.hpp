// Chooses the workers of a run, their subdomains and their kernels.
#pragma once

#include "engine/runtime/worker_group.hpp"
#include "engine/tuning/tuning_session.hpp"

namespace halocline {

// Decomposes the grid, builds the kernels and allocates the arrays. If a kernel fails, it falls back from a cached
// configuration to the cost model's, and then to the plain sweep. Different devices get slices by their measured speed.
std::unique_ptr<WorkerGroup> create_worker_group(const Model& model, Selection selection, Communicator& communicator,
                                                 TuningSession& tuning);

}  // namespace halocline
